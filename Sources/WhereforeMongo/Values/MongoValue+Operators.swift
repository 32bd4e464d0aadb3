import WhereforeCore

// Aggregation expressions that bind no variable. A truth that is already known is folded away.
extension MongoValue {
  /// No value at all, as opposed to null.
  static var missing: MongoValue { "$$REMOVE" }

  /// An operator with its arguments: `.op("$add", "$score", 1)`.
  static func op(_ name: String, _ arguments: MongoValue...) -> MongoValue {
    // An array by itself would be read as the list of arguments.
    if let only = arguments.only, only.elements == nil { [name: only] } else { [name: .array(arguments)] }
  }

  /// Only the branch that is taken is run, so this also guards an operator against an operand that would fail it.
  static func when(
    _ test: MongoValue, _ value: @autoclosure () -> MongoValue, else other: @autoclosure () -> MongoValue
  ) -> MongoValue {
    guard let truth = test.truth else { return op("$cond", test, value(), other()) }
    return truth ? value() : other()
  }

  /// The value of the first branch whose test holds.
  static func first(of branches: [(test: MongoValue, value: MongoValue)], else other: MongoValue) -> MongoValue {
    let open = branches.filter { $0.test.truth != false }.map { ["case": $0.test, "then": $0.value] as MongoValue }
    return open.isEmpty ? other : ["$switch": ["branches": .array(open), "default": other]]
  }

  static func and(_ parts: [MongoValue]) -> MongoValue { joining(parts, by: "$and", settledBy: false) }
  static func or(_ parts: [MongoValue]) -> MongoValue { joining(parts, by: "$or", settledBy: true) }
  static func not(_ test: MongoValue) -> MongoValue { test.truth.map { .bool(!$0) } ?? op("$not", test) }

  static func compare(_ left: MongoValue, _ inequality: Inequality, _ right: MongoValue) -> MongoValue {
    op(inequality.mongoOperator, left, right)
  }

  /// The elements of a list of lists.
  static func joined(_ lists: MongoValue) -> MongoValue {
    reduce(lists, from: []) { op("$concatArrays", $0, $1) }
  }

  /// `next` gets the result so far and an element. It may not pass them into the `next` of another reduction.
  static func reduce(_ list: MongoValue, from start: MongoValue, next: (MongoValue, MongoValue) -> MongoValue)
    -> MongoValue
  {
    ["$reduce": ["input": list, "initialValue": start, "in": next("$$value", "$$this")]]
  }

  /// Null in the place of a missing value, which MongoDB takes to be less than null.
  var orNull: MongoValue { ifNil(.null) }

  func ifNil(_ fallback: MongoValue) -> MongoValue { .op("$ifNull", self, fallback) }

  /// The value as another type of BSON, or null if it cannot be one.
  func converted(to type: String) -> MongoValue {
    ["$convert": ["input": self, "to": .string(type), "onError": .null]]
  }

  var isNotNil: MongoValue { .op("$gt", self, .null) }
  var isEmptyArray: MongoValue { equals([]) }

  func equals(_ other: MongoValue) -> MongoValue { .op("$eq", self, other) }

  func hasBSONType(_ name: String) -> MongoValue { Self.op("$type", self).equals(.string(name)) }

  /// The name of the variable or field that this refers to, such as `$$v1`. Nil for any other expression.
  var reference: String? {
    if case .string(let text) = self, text.utf8.first == UInt8(ascii: "$") { text } else { nil }
  }

  /// A field of the document that this gives. It is missing for a scalar.
  func field(_ key: ExactString) -> MongoValue {
    if let reference, key.isFieldName { return .string(reference + "." + key.text) }
    let found: MongoValue = ["$getField": ["field": ["$literal": .string(key.text)], "input": self]]
    return .when(hasBSONType("object"), found, else: .missing)
  }

  private static func joining(_ parts: [MongoValue], by name: String, settledBy decisive: Bool) -> MongoValue {
    if parts.contains(where: { $0.truth == decisive }) { return .bool(decisive) }
    let open = parts.filter { $0.truth == nil }
    return open.isEmpty ? .bool(!decisive) : open.only ?? [name: .array(open)]
  }
}

extension Inequality {
  var mongoOperator: String {
    switch self {
    case .less: "$lt"
    case .lessOrEqual: "$lte"
    case .greater: "$gt"
    case .greaterOrEqual: "$gte"
    }
  }
}
