// What a mapped table makes of a test. Its ids may be numbers, and it has fewer types than a query has.
extension Resolver {
  func hasNumberedIds(_ className: String?) -> Bool {
    guard let className, let catalog = environment.catalog else { return false }
    return catalog.hasNumberedIds(className)
  }

  func noteColumn(_ key: ExactString, of className: String?, in value: inout Typed) {
    guard let catalog = environment.catalog else { return }
    value.isColumn = className.map(catalog.isTable) == true
    value.isNumberedId = value.isColumn && key == "objectId" && hasNumberedIds(className)
  }

  /// A numbered id as its number. An object holds it as digits, since a pointer does.
  func number(ofId id: Typed) -> Typed {
    var number = id
    number.operand = .call(.accessor(.longLongValue), [id.operand])
    number.type = .field(.number)
    return number
  }

  /// Whether a field test reads a numbered id as a number. Equality needs only its digits, and so does a test of text.
  func readsNumber(of id: Typed, for test: ValueTest) -> Bool {
    guard id.isNumberedId else { return false }
    if case .inSubquery(let subquery) = test { return subquery.givesNumbers }
    return if case .ordered = test { true } else { false }
  }

  /// A constant as a column reads it, or nil if the column takes it as it is.
  func columnValue(for constant: QueryValue, as type: FieldType, of column: Typed) -> QueryValue? {
    guard column.isColumn else { return nil }
    switch type {
    // SQLite and Core Data keep a Boolean in a column of integers.
    case .number where constant.type == .boolean: return constant == true ? 1 : 0
    case .number where column.isNumberedId:
      return constant.string.flatMap { digits in Int64(digits).flatMap { String($0) == digits ? .integer($0) : nil } }
    case .string where column.isNumberedId: return constant.integer.map { .string(String($0)) }
    case .pointer(let className) where hasNumberedIds(className):
      return constant.integer.map { .pointer(ObjectPointer(className: className, objectId: String($0))) }
    case .date: return constant.string.flatMap(Timestamp.init(inDatabase:)).map(QueryValue.date)
    default: return nil
    }
  }

  /// What to say if a column and a test disagree on a date, a Boolean, bytes or a link, which most likely means that
  /// the mapping does not have the column as its user does. Nil for any other test.
  func formatAdvice(for column: Typed, holding type: FieldType?, testedWith others: [ValueType]) -> String? {
    guard column.isColumn else { return nil }
    if type?.targetClass != nil, others.isEmpty { return " It is a link; to test the id, add .objectId." }
    if type == .date { return " Compare it with a date, or declare its type as text or a number." }
    if others.contains(.date), type == .number {
      return " If it counts time, declare its type as unix-seconds, unix-milliseconds or seconds-since-2001."
    }
    guard type == .string else { return nil }
    if others.contains(.date) { return " If it spells dates, declare its type as any-date-text." }
    if others.contains(.bytes) { return " If its blobs are not UUIDs, declare its type as blob." }
    return others.contains(.boolean) ? " Compare it with the text that stands for true or false." : nil
  }
}

extension ValueTest {
  /// The types of the constants that a value is compared with.
  package var constantTypes: [ValueType] {
    switch self {
    case .oneOf(let values, _), .hasElementOutside(let values): values.map(\.type)
    case .ordered(_, let constant, _), .contains(let constant, _, _): [constant.type]
    case .exists, .text, .regex, .within, .encloses, .inSubquery, .related, .search, .grantsRead: []
    }
  }
}
