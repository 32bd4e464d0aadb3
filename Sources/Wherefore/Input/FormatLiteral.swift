/// A format string written in source code. What is interpolated into it is bound, and can never change its structure.
///
///     try Condition(format: "name == \(typedByUser) AND \(key: sortKey) > \(18)")
///
/// There is no way to make one from a `String`. For text that arrives at run time, use
/// `Condition(parsing:)`.
public struct FormatLiteral: ExpressibleByStringInterpolation {
  /// Gathers the parts of a literal.
  public struct StringInterpolation: StringInterpolationProtocol {
    var text: [UInt8] = []
    /// By the offset of the specifier that stands for each.
    var values: [Int: any QueryArgument] = [:]

    /// Starts a literal.
    public init(literalCapacity: Int, interpolationCount: Int) {
      text.reserveCapacity(literalCapacity + 2 * interpolationCount)
    }

    /// Adds text from the source code.
    public mutating func appendLiteral(_ literal: StaticString) { literal.withUTF8Buffer { text += $0 } }

    /// Binds a value, or a query on the right of `IN`.
    public mutating func appendInterpolation(_ value: some QueryArgument) { bind(value, as: "%@") }

    /// Binds a value, or null.
    public mutating func appendInterpolation(_ value: (some QueryValueConvertible)?) { bind(value, as: "%@") }

    /// Binds an `NSNumber`: `"level > \(number)"`.
    @_disfavoredOverload public mutating func appendInterpolation(_ number: some BridgedNumber) {
      // Every query refuses NaN.
      bind((try? QueryValue(bridging: number)) ?? .double(.nan), as: "%@")
    }

    /// Binds a key, which may be dotted.
    public mutating func appendInterpolation(key: String) { bind(key, as: "%K") }

    private mutating func bind(_ value: any QueryArgument, as specifier: StaticString) {
      values[text.count] = value
      appendLiteral(specifier)
    }
  }

  let parts: StringInterpolation

  /// Creates a format with nothing interpolated.
  public init(stringLiteral literal: StaticString) {
    var parts = StringInterpolation(literalCapacity: literal.utf8CodeUnitCount, interpolationCount: 0)
    parts.appendLiteral(literal)
    self.parts = parts
  }

  /// Creates a format from its parts.
  public init(stringInterpolation: StringInterpolation) { parts = stringInterpolation }
}
