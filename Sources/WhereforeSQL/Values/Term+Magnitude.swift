import WhereforeCore

// Guards against overflow make arithmetic slow and hard to read, so they are written only where a query needs them.
extension Term {
  /// Stored numbers are taken to lie between about 1e-44 and 1e60, or to be 0.
  private static let storedMagnitude = 200

  /// Whether the last step of this computation can overflow or underflow a double.
  var mayLeaveRange: Bool { magnitude > 1020 }

  /// A bound b such that each number here is at most 2^b, and a multiple of 2^-b.
  private var magnitude: Int {
    switch self {
    case .constant(let value): return value.magnitude
    case .path, .rowPointer, .choice: return Self.storedMagnitude
    case .member(let base, _), .filter(let base, _, _): return base.magnitude
    case .list(let items): return items.map(\.magnitude).max() ?? 0
    case .call(let function, let arguments):
      let bounds = arguments.map { min($0.magnitude, 2000) }
      let (greatest, total) = (bounds.max() ?? 0, bounds.reduce(0, +))
      return switch function {
      case .math(.add), .math(.subtract): greatest + 1
      case .math(.multiply): total
      case .math(.divide): total + Double.significandBitCount
      case .aggregate(.standardDeviation): 2 * greatest + 256
      case .math(.power), .math(.exponential): 2000
      case .math(.negate), .math(.absolute), .math(.floor), .math(.ceiling), .math(.truncate), .math(.modulus),
        .aggregate(.minimum), .aggregate(.maximum), .element, .lastElement:
        greatest
      case .aggregate(.count), .length, .accessor(.length), .bits(.bitwiseAnd), .bits(.bitwiseOr), .bits(.bitwiseXor),
        .bits(.shiftLeft), .bits(.shiftRight), .bits(.complement):
        64
      default: greatest + 128
      }
    }
  }
}

extension QueryValue {
  fileprivate var magnitude: Int {
    guard let number = double, number != 0 else { return children.map(\.magnitude).max() ?? 0 }
    return max(number.exponent + 1, number.significandWidth - number.exponent)
  }
}
