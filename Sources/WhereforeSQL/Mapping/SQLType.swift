import WhereforeCore

/// What a column holds, and in which format. SQLite keeps a UUID, an enum and a timestamp as text, and an array as JSON.
///
///     ColumnMapping("tags", .array(of: .text))
public struct SQLType: Hashable, Sendable {
  /// How a column is read: `uuid` as one scalar, `text[]` as rows.
  enum Shape: Hashable {
    /// One value: `text`.
    case scalar(Storage)
    /// An array of scalars: `text[]`.
    case array(Storage)
    /// An array that is read as JSON: `jsonb[]`.
    case nestedArray
    /// Any value in REST JSON: `jsonb`, or `json` if it is not binary.
    case json(isBinary: Bool)
    /// JSON that is always an array: `["red","tan"]`.
    case jsonArray
    /// A number of 32 bits: `real`.
    case float
    /// A date as any text that spells one: `2024-06-01T20:00:00+02:00`.
    case anyDateText
    /// A number or a string, as each row of SQLite's has it.
    case mixed
    /// What a query cannot read until it is declared, and why.
    case unknown(reason: String)
  }

  let shape: Shape

  /// `text` or `varchar`: a string.
  public static let text = SQLType(.text)

  /// Any size of integer: a number, also as an id.
  public static let integer = SQLType(.integer)

  /// `double precision`: a number.
  public static let double = SQLType(.double)

  /// PostgreSQL's `real`: the number that it prints as, such as 0.1.
  public static let float = SQLType(shape: .float)

  /// `numeric`: a number.
  public static let decimal = SQLType(.decimal)

  /// `boolean`, or 0 and 1 in SQLite.
  public static let boolean = SQLType(.boolean)

  /// `timestamptz`, or text such as `2024-06-01T18:00:00.000Z` in SQLite: a date.
  public static let timestamp = SQLType(.timestamp)

  /// PostgreSQL's `timestamp` or `date`, in UTC: a date.
  public static let timestampWithoutZone = SQLType(.localTimestamp)

  /// A date in UTC as GRDB writes it, `2024-06-01 18:00:00.000`, or as SQLite's `datetime()` or `date()` does.
  public static let dateText = SQLType(.dateText(.spaced))

  /// A date as text such as `2024-06-01T18:00:00Z`, with no fraction.
  public static let isoSeconds = SQLType(.dateText(.wholeSeconds))

  /// A date as any ISO 8601 text, such as `2024-06-01T20:00:00+02:00`, or as `dateText`. No index serves it.
  public static let anyDateText = SQLType(shape: .anyDateText)

  /// A date as the seconds since 1970, whole or not: `1717264800`.
  public static let unixSeconds = SQLType(.dateCount(.unixSeconds))

  /// A date as the milliseconds since 1970: `1717264800000`.
  public static let unixMilliseconds = SQLType(.dateCount(.unixMilliseconds))

  /// A date as the seconds since 2001, as Core Data writes it: `738957600.5`.
  public static let secondsSince2001 = SQLType(.dateCount(.secondsSince2001))

  /// `uuid`: a string, in lower case with hyphens. A UUID in either case compares with it.
  public static let uuid = SQLType(.uuid)

  /// A UUID as 16 bytes, as GRDB and Core Data write it: a string, in upper case as `uuidString` is. A UUID in either
  /// case compares with it.
  public static let uuidBlob = SQLType(.uuidBlob)

  /// `BLOB` or `bytea`: bytes, which can be tested for equality with a constant.
  public static let blob = SQLType(.blob)

  /// `jsonb`: any value, in REST JSON.
  public static let jsonb = SQLType(shape: .json(isBinary: true))

  /// `json` or text: any value, in REST JSON.
  public static let json = SQLType(shape: .json(isBinary: false))

  /// `json`, `jsonb` or text that always holds an array, such as `["red","tan"]`.
  public static let jsonArray = SQLType(shape: .jsonArray)

  /// A column of SQLite's in which some rows have numbers and others text, such as `42` and `''`.
  public static let mixed = SQLType(shape: .mixed)

  /// An enum type: a string, which sorts by its bytes. The labels are needed because PostgreSQL fails on any other.
  public static func enumeration(_ name: String, labels: [String]) -> SQLType {
    SQLType(.enumeration(name, labels: labels.map { ExactString($0) }))
  }

  /// A native array of one dimension, such as `text[]`. An array of anything but a scalar type is read as JSON.
  public static func array(of element: SQLType) -> SQLType {
    guard case .scalar(let storage) = element.shape else { return SQLType(shape: .nestedArray) }
    return SQLType(shape: .array(storage))
  }

  static func unknown(_ reason: String) -> SQLType { SQLType(shape: .unknown(reason: reason)) }

  /// The type of the key that such a column holds. Nil if only each value can tell.
  var fieldType: FieldType? {
    switch shape {
    case .scalar(let storage): storage.fieldType
    case .array, .nestedArray, .jsonArray: .array
    case .float: .number
    case .anyDateText: .date
    case .json, .mixed, .unknown: nil
    }
  }

  /// Whether such a column can hold ids, which a query sees as strings.
  var holdsIds: Bool {
    guard case .scalar(let storage) = shape else { return false }
    return storage == .integer || storage.valueType == .string
  }

  /// What a query sees where SQLite has a value in such a column. One that does not fit the type stays as it is.
  package func value(stored value: QueryValue) -> QueryValue {
    switch (shape, value) {
    case (.scalar(.boolean), .integer(let bit)) where bit == 0 || bit == 1: return .bool(bit == 1)
    case (.scalar(.dateCount(let count)), _): return value.double.flatMap(count.date).map(QueryValue.date) ?? value
    case (.scalar(.uuidBlob), .bytes(let bytes)) where bytes.count == 16: return .string(bytes.uuidString)
    case (_, .string(let text)) where fieldType == .date: return Timestamp(inDatabase: text)?.queryValue ?? value
    case (_, .string(let text)) where holdsJSON: return (try? QueryValue(json: text)) ?? value
    default: return value
    }
  }

  private var holdsJSON: Bool { if case .json = shape { true } else { fieldType == .array } }
}

extension SQLType {
  init(_ storage: Storage) { self.init(shape: .scalar(storage)) }
}

extension Storage {
  fileprivate var fieldType: FieldType {
    switch valueType {
    case .number: .number
    case .boolean: .boolean
    case .date: .date
    case .bytes: .bytes
    default: .string
    }
  }
}
