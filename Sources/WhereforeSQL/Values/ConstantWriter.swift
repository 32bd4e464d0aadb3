import WhereforeCore

/// Binds a constant in the form of what it is compared with. Beside an integer id, `'42'` is bound as the number 42.
struct ConstantWriter: ContextWriter {
  /// A longer list is bound as one value, since a statement may have only so many placeholders.
  private static let longestPlainList = 64

  let context: SQLContext

  /// A scalar as `storage` holds it. Nil if it cannot hold that value, so that nothing in it is equal.
  func constant(_ value: QueryValue, in storage: Storage) -> Constant? {
    checkStorable(value)
    switch value {
    case .bool(let flag):
      return storage == .json ? Constant(.text(value.json), .json) : Constant(.boolean(flag), .boolean)
    case .integer, .double: return number(value, in: storage)
    case .date(let date):
      let nativeText = storage == .text ? nil : dialect.nativeTypes?.text(ofTimestamp: date)
      return Constant(.text(nativeText ?? date.description), storage)
    case .string(let text), .file(let text, _): return string(text, in: storage)
    case .pointer(let pointer): return string(pointer.objectId, in: storage)
    case .bytes(let bytes):
      return storage == .blob ? Constant(.blob(bytes), .blob) : string(Base64.encode(bytes), in: storage)
    case .null, .point, .polygon, .array, .object: return nil
    }
  }

  /// A constant to compute with: the 2 of `score * 2`.
  func value(of value: QueryValue) -> SQLValue {
    if value == .null { return .missing }
    let storage = naturalStorage(of: value)
    guard let constant = constant(value, in: storage) else {
      return .json(JSONNode(.expression(json(of: value)), type: value.array == nil ? nil : .array))
    }
    var scalar = Scalar(dialect.bind(constant), value.type, storage, className: value.pointer?.className)
    scalar.isNeverNull = true
    scalar.constant = value.double
    return .scalar(scalar)
  }

  /// A constant bound as JSON.
  func json(of value: QueryValue) -> Fragment {
    checkStorable(value)
    return dialect.bind(Constant(.text(value.json), .json))
  }

  /// `value = ?1` or `value IN (?1, ?2)`.
  func isAmong(_ value: Fragment, _ constants: [Constant]) -> SQLCondition {
    if constants.isEmpty { return .never }
    if let constant = constants.only { return dialect.equal(value, toNonNull: dialect.bind(constant)) }
    if constants.count > Self.longestPlainList, let membership = dialect.membership(inPacked: constants) {
      return .atom("\(value) \(membership)")
    }
    return .atom("\(value) IN (\(constants.map(dialect.bind).joined()))")
  }

  /// Refuses a value that no database can compare: one with U+0000, or with a date outside the years 0 to 9999.
  func checkStorable(_ value: QueryValue) {
    if value.holds(where: \.hasNUL) { context.refuseNUL() }
    if value.holds(where: { $0.date?.hasSortableText == false }) {
      context.refuse("SQL can compare only dates in the years 0 to 9999.", as: .targetLimit)
    }
  }

  private func naturalStorage(of value: QueryValue) -> Storage {
    if value.type == .boolean { return .boolean }
    guard value.type == .number else { return .text }
    return value.integer == nil ? .double : .integer
  }

  private func number(_ value: QueryValue, in storage: Storage) -> Constant? {
    guard let double = value.double else { return nil }
    switch (storage, value.integer) {
    case (.json, _): return Constant(.text(value.json), .json)
    case (.double, _): return .double(double) == value ? Constant(.real(double), .double) : nil
    case (.likelyDouble, _) where abs(double) < 0x1p53: return Constant(.real(double), .double)
    case (.decimal, let whole?): return Constant(.integer(whole), .decimal)
    case (_, let whole?): return Constant(.integer(whole), .integer)
    case (.integer, nil): return nil
    // A short binary fraction, such as 0.25, is read alike by every parser of decimals. Any other keeps its digits.
    case (.decimal, nil) where Int32(exactly: double * 256) == nil: return Constant(.text(value.json), .decimal)
    default: return Constant(.real(double), storage)
    }
  }

  private func string(_ text: String, in storage: Storage) -> Constant? {
    switch storage {
    case .integer:
      guard let number = Int64(text), String(number) == text else { return nil }
      return Constant(.integer(number), storage)
    case .uuid: return [UInt8](uuid: text).map { _ in Constant(.text(text.lowercased()), storage) }
    case .uuidBlob: return [UInt8](uuid: text).map { Constant(.blob($0), storage) }
    case .enumeration(_, let labels) where !labels.contains(ExactString(text)):
      return nil
    default:
      return Constant(.text(text), storage)
    }
  }
}

extension Timestamp {
  /// Whether this is in the years 0 to 9999, where dates sort as their text does.
  package var hasSortableText: Bool { Self.withSortableText.contains(milliseconds) }

  static let withSortableText: ClosedRange<Int64> = -62_167_219_200_000...253_402_300_799_999
}

extension QueryValue {
  /// Whether this value's own text holds U+0000, which ends a string in SQLite and is an error in PostgreSQL.
  package var hasNUL: Bool {
    switch self {
    case .string(let text), .file(let text, _): text.utf8.contains(0)
    case .pointer(let pointer): pointer.objectId.utf8.contains(0) || pointer.className.utf8.contains(0)
    case .object(let object): object.contains { $0.key.utf8.contains(0) }
    case .null, .bool, .integer, .double, .date, .bytes, .point, .polygon, .array: false
    }
  }
}
