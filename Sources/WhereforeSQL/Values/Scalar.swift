import WhereforeCore

/// How SQL holds a scalar. An id is a string to the query, but its storage may be `integer` or `uuid`.
enum Storage: Hashable {
  /// The SQL types of these names: `text`, `bigint`, `float8`, `numeric`, `boolean`, `timestamptz` and `uuid`.
  case text, integer, double, decimal, boolean, timestamp, uuid
  /// An enum type, such as `mood` with the labels `sad` and `glad`.
  case enumeration(String, labels: [ExactString])
  /// A number in a column whose type is not known: `score` in `score > 1`, with no schema.
  case anyNumber
  /// The same, where the layout suggests doubles. The 1000 of `score > 1000` is then bound as a double.
  case likelyDouble
  /// A number or Boolean that is compared as JSON: `doc -> 'score' > '1000'::jsonb`.
  case json
  /// A `timestamp` without a zone, or a `date`, in UTC.
  case localTimestamp
  /// A date as text other than ours: `2024-06-01 18:00:00`.
  case dateText(DateSpelling)
  /// A date as a number: 1717264800.
  case dateCount(DateCount)
  /// A UUID as its 16 bytes.
  case uuidBlob
  /// Bytes as they are, and not in Base64.
  case blob

  var valueType: ValueType {
    switch self {
    case .text, .uuid, .uuidBlob, .enumeration: .string
    case .integer, .double, .decimal, .anyNumber, .likelyDouble, .json: .number
    case .boolean: .boolean
    case .timestamp, .localTimestamp, .dateText, .dateCount: .date
    case .blob: .bytes
    }
  }

  var isUUID: Bool { self == .uuid || self == .uuidBlob }

  var mayBeDouble: Bool { self == .double || self == .anyNumber || self == .likelyDouble }
}

/// One SQL value that is NULL for nil, such as `"Player"."score"`.
///
/// A pointer is its id, a file is its name, and bytes are their Base64.
struct Scalar {
  var sql: Fragment
  var type: ValueType
  var storage: Storage
  /// The class of a pointer, if it is known.
  var className: String?
  /// The row that a pointer leads to, if the FROM clause has it already.
  var row: Table?
  var isNeverNull = false
  /// Whether this is text that the database orders by its bytes without being told to.
  var isBytewise = false
  /// The nearest double, if this is a constant number.
  var constant: Double?
  /// The value as an index on it is spelled, if that differs from `sql`. A number may be a few doubles off, a
  /// date in another zone, and text in another case.
  var indexed: Fragment?
  /// Whether this is arithmetic that can give an infinity, which is to be read as nil.
  var mayOverflow = false
  /// Whether this is a timestamp that others wrote.
  var hasMicroseconds = false
  /// Whether this is a number from a column that has text too. SQLite may compute it even for the rows with text.
  var isBesideText = false

  init(_ sql: Fragment, _ type: ValueType, _ storage: Storage = .text, className: String? = nil) {
    self.sql = sql
    self.type = type
    self.storage = storage
    self.className = className
  }

  static func double(_ sql: Fragment) -> Scalar { Scalar(sql, .number, .double) }

  /// Whether this is a date in a format of the database's own, which may hold parts of a millisecond.
  var mayBeFinerThanDates: Bool { hasMicroseconds || type == .date && storage != .text && storage != .timestamp }

  var isNull: SQLCondition { isNeverNull ? .never : .isNull(sql) }

  /// This id as a pointer to an object of a class.
  func asPointer(to className: String?) -> Scalar {
    var pointer = self
    pointer.type = .pointer
    pointer.className = className
    return pointer
  }
}

/// A value read as one scalar type. JSON read as a string is `doc ->> '$.a'`, where `json_type(doc, '$.a') = 'text'`.
struct TypedRead {
  /// Where this fails the scalar has no meaning. Where it holds the scalar may still be NULL.
  var isOfType = SQLCondition.always
  var scalar: Scalar
  /// The class of a pointer that carries its own.
  var className: Fragment?
}

/// A value to bind, and the SQL type to give it: `Constant(.text("2024-06-01T00:00:00.000Z"), .timestamp)`.
struct Constant {
  let value: SQLBinding
  let storage: Storage

  init(_ value: SQLBinding, _ storage: Storage) {
    self.value = value
    self.storage = storage
  }
}
