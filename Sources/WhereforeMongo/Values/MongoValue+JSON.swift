import WhereforeCore

extension MongoValue: CustomStringConvertible {
  /// The value in relaxed Extended JSON, on one line: `{"name":{"$regularExpression":{"pattern":"^Se","options":""}}}`.
  public var json: String {
    /// What is left to write. A value built in code can have any depth, so this does not recurse.
    enum Piece {
      case text(String)
      case value(MongoValue)
    }
    var json = ""
    var pending = [Piece.value(self)]
    while let piece = pending.popLast() {
      switch piece {
      case .text(let text): json += text
      case .value(.array(let elements)):
        json += "["
        pending.append(.text("]"))
        for (position, element) in elements.enumerated().reversed() {
          pending += [.value(element), .text(position > 0 ? "," : "")]
        }
      case .value(.document(let fields)):
        json += "{"
        pending.append(.text("}"))
        for (position, field) in fields.enumerated().reversed() {
          pending += [.value(field.value), .text((position > 0 ? "," : "") + Self.quoted(field.name) + ":")]
        }
      case .value(let scalar): json += scalar.scalarJSON
      }
    }
    return json
  }

  /// The same text as ``json``, as `print(value)` shows it.
  public var description: String { json }

  private var scalarJSON: String {
    switch self {
    case .null, .array, .document: return "null"
    case .bool(let truth): return String(truth)
    case .integer(let number):
      // JavaScript would round a larger one.
      return number.magnitude <= 1 << 53 ? String(number) : #"{"$numberLong":"\#(number)"}"#
    case .double(let number):
      guard !number.isFinite else { return number.description }
      let name = number.isNaN ? "NaN" : number < 0 ? "-Infinity" : "Infinity"
      return #"{"$numberDouble":"\#(name)"}"#
    case .decimal(let digits, let exponent): return #"{"$numberDecimal":"\#(Self.decimal(digits, exponent))"}"#
    case .string(let text): return Self.quoted(text)
    case .date(let date):
      let isFrom1970To9999 = (0..<253_402_300_800_000).contains(date.milliseconds)
      return isFrom1970To9999 ? #"{"$date":"\#(date)"}"# : #"{"$date":{"$numberLong":"\#(date.milliseconds)"}}"#
    case .binary(let bytes, let subtype):
      return #"{"$binary":{"base64":"\#(Base64.encode(bytes))","subType":"\#([subtype].hex)"}}"#
    case .objectId(let digits): return #"{"$oid":\#(Self.quoted(digits))}"#
    case .regex(let pattern, let options):
      return #"{"$regularExpression":{"pattern":\#(Self.quoted(pattern)),"options":\#(Self.quoted(options))}}"#
    }
  }

  /// `19.99` where the point lies among the digits, and otherwise such as `5E-3`.
  private static func decimal(_ digits: Int64, _ exponent: Int) -> String {
    guard exponent < 0, exponent > -String(digits.magnitude).count else { return "\(digits)E\(exponent)" }
    let text = String(digits)
    return text.dropLast(-exponent) + "." + text.suffix(-exponent)
  }

  private static func quoted(_ text: String) -> String { QueryValue.string(text).json }
}

extension MongoValue: BackEndOutput {
  package var plainText: String { json }
  package var jsonText: String { json }
}
