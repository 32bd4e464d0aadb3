import WhereforeCore

/// A BSON value: a command for MongoDB, or a document that comes back.
///
///     let filter: MongoValue = ["age": ["$gt": 30]]
///     filter.json  // {"age":{"$gt":30}}
///
/// Send its ``json``, or switch over its cases to make the BSON of your driver.
public enum MongoValue: Sendable {
  /// One field of a document: `Field("limit", 10)`.
  public struct Field: Sendable {
    /// The field's name: `"limit"`.
    public var name: String
    /// The field's value: `.integer(10)`.
    public var value: MongoValue

    /// Creates a field: `MongoValue.Field("limit", 10)`.
    public init(_ name: String, _ value: MongoValue) {
      self.name = name
      self.value = value
    }
  }

  /// BSON's null: `.null`.
  case null
  /// True or false: `.bool(true)`.
  case bool(Bool)
  /// An integer of either width: `.integer(30)`.
  case integer(Int64)
  /// A double: `.double(4.5)`.
  case double(Double)
  /// A Decimal128, which only a plain collection is asked about: 19.99 is `.decimal(1999, exponent: -2)`.
  case decimal(Int64, exponent: Int)
  /// Text: `.string("Sean")`.
  case string(String)
  /// An instant: `.date(Timestamp(milliseconds: 0))`.
  case date(Timestamp)
  /// Binary data with its subtype, which is 4 for a UUID: `.binary([1, 2], subtype: 0)`.
  case binary([UInt8], subtype: UInt8)
  /// An ObjectId, as its 24 hexadecimal digits: `.objectId("65a1f0c2e4b0a1b2c3d4e5f6")`.
  case objectId(String)
  /// A regular expression: `.regex("^Se", options: "i")`.
  case regex(String, options: String)
  /// Values in order: `[3, 5]`.
  case array([MongoValue])
  /// Fields in order, which matters to MongoDB: `["find": "Player", "limit": 10]`.
  case document([Field])

  /// The value of a document's field: `command.document["filter"]`. Nil if it has none, or is no document.
  public subscript(name: String) -> MongoValue? {
    fields?.last { ExactString($0.name) == ExactString(name) }?.value
  }

  /// The value if it is an integer, such as a count: `documents.first?["count"]?.integer ?? 0`.
  public var integer: Int64? { if case .integer(let number) = self { number } else { nil } }

  var fields: [Field]? { if case .document(let fields) = self { fields } else { nil } }
  var elements: [MongoValue]? { if case .array(let elements) = self { elements } else { nil } }
  var truth: Bool? { if case .bool(let truth) = self { truth } else { nil } }
  var isRegex: Bool { if case .regex = self { true } else { false } }
  var isContainer: Bool { fields != nil || elements != nil }
}

extension MongoValue: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByStringLiteral,
  ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  /// Creates a Boolean: `let value: MongoValue = true`.
  public init(booleanLiteral truth: Bool) { self = .bool(truth) }
  /// Creates an integer: `let value: MongoValue = 30`.
  public init(integerLiteral number: Int64) { self = .integer(number) }
  /// Creates a string: `let value: MongoValue = "Sean"`.
  public init(stringLiteral text: String) { self = .string(text) }
  /// Creates an array: `let value: MongoValue = [3, 5]`.
  public init(arrayLiteral elements: MongoValue...) { self = .array(elements) }
  /// Creates a document, with its fields in the order written: `let value: MongoValue = ["age": 30]`.
  public init(dictionaryLiteral fields: (String, MongoValue)...) { self = .document(fields.map(Field.init)) }
}
