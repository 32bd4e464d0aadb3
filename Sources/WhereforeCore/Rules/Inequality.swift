/// One of the four ordering operators: the `>` of `score > 1000`.
@usableFromInline package enum Inequality: Hashable, Sendable, CaseIterable, BitwiseCopyable {
  /// The left is below the right: `a < 1`.
  case less
  /// The left is not above the right: `a <= 1`.
  case lessOrEqual
  /// The left is above the right: `a > 1`.
  case greater
  /// The left is not below the right: `a >= 1`.
  case greaterOrEqual

  /// Whether two values in this order pass: `<=` admits `less` and `same`.
  @inlinable package func admits(_ order: Order) -> Bool {
    admits(isLess: order == .less, isGreater: order == .greater)
  }

  /// In this form the answer needs no branch on the values.
  @inlinable @inline(__always) package func admits(isLess: Bool, isGreater: Bool) -> Bool {
    // A bit for each order that passes, from less up to greater.
    let passing: UInt8 =
      switch self {
      case .less: 0b001
      case .lessOrEqual: 0b011
      case .greater: 0b100
      case .greaterOrEqual: 0b110
      }
    let order: UInt8 = 1 &+ (isGreater ? 1 : 0) &- (isLess ? 1 : 0)
    return passing &>> order & 1 == 1
  }

  /// The operator that says the same with its operands swapped: `>` for `<`.
  package var mirrored: Inequality {
    switch self {
    case .less: .greater
    case .lessOrEqual: .greaterOrEqual
    case .greater: .less
    case .greaterOrEqual: .lessOrEqual
    }
  }

  package var symbol: StaticString {
    switch self {
    case .less: "<"
    case .lessOrEqual: "<="
    case .greater: ">"
    case .greaterOrEqual: ">="
    }
  }
}
