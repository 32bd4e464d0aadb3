import WhereforeCore

// The types of values, and what follows from them: equality and order.
extension ExpressionWriter {
  /// The `__type` of each kind of value that Parse Server keeps as a document.
  private static let taggedTypes: [(type: ValueType, name: String)] = [
    (.pointer, "Pointer"), (.file, "File"), (.point, "GeoPoint"), (.polygon, "Polygon"),
  ]

  /// The `__type` of each kind of stored document in which a path cannot read a key: `"File"` for `name`.
  static func tags(hiding key: ExactString) -> [MongoValue] {
    taggedTypes.filter { ValueType.hiddenKeys[key]?.contains($0.type) == true }.map { .string($0.name) }
  }

  func isOfType(_ type: ValueType, _ term: Term) -> MongoValue {
    if type == .null { return term.type == .null ? true : .not(term.value.isNotNil) }
    if let known = term.type { return known == type ? term.value.isNotNil : false }
    switch type {
    case .number: return .op("$isNumber", term.value)
    case .array: return .op("$isArray", term.value)
    case .boolean: return term.value.hasBSONType("bool")
    case .string: return term.value.hasBSONType("string")
    case .date: return term.value.hasBSONType("date")
    case .bytes: return bind(term) { .and([$0.value.hasBSONType("binData"), .not(isUUID($0))]) }
    case .object, .null:
      guard storage.isParse else { return term.value.hasBSONType("object") }
      let names = MongoValue.array(Self.taggedTypes.map { .string($0.name) })
      return bind(term) { .and([$0.value.hasBSONType("object"), .not(.op("$in", $0.value.field("__type"), names))]) }
    case .pointer, .file, .point, .polygon:
      guard storage.isParse, let tag = Self.taggedTypes.first(where: { $0.type == type }) else { return false }
      return bind(term) { $0.value.field("__type").equals(.string(tag.name)) }
    }
  }

  /// Whether a bound term is a pointer to an object of a class.
  func isPointer(_ term: Term, to className: String) -> MongoValue {
    .and([isOfType(.pointer, term), term.value.field("className").equals(MongoValue(literal: .string(className)))])
  }

  /// Whether the layout can hold the constants of a test. If not, that is reported.
  func isStorable(_ test: ValueTest) -> Bool { test.constants.allSatisfy(isStorable) }

  func isStorable(_ constant: QueryValue) -> Bool {
    if constant.holds(where: { $0.object?.contains { $0.key.utf8.contains(0) } ?? false }) {
      refuseKeyWithNUL()
      return false
    }
    guard !storage.isParse else { return true }
    for (type, _) in Self.taggedTypes where constant.holds(where: { $0.type == type }) {
      context.refuse(Storage.needsParse("Equality with \(type.phrase)").message)
      return false
    }
    return true
  }

  func refuseKeyWithNUL() { context.refuse("MongoDB can hold no key with a NUL in it.", code: .unsupportedKey) }

  func areEqual(_ left: Term, _ right: Term) -> MongoValue {
    let isSpelledOnce = left.type?.hasOneSpelling == true || right.type?.hasOneSpelling == true
    let first = isSpelledOnce ? asRead(left).value.orNull : identity(of: left)
    let second = isSpelledOnce ? asRead(right).value.orNull : identity(of: right)
    guard mayHoldUUID(left), mayHoldUUID(right) else { return first.equals(second) }
    return context.bind(first, second) { .when($0.equals($1), true, else: unlessFormsMix(in: [$0, $1], false)) }
  }

  /// A value as a result has it. A plain collection may hold an ObjectId for text, and a Decimal128 for a double.
  func asRead(_ term: Term) -> Term {
    guard !storage.isParse, term.mayBe(.string) || term.mayBe(.number), !term.isConstant else { return term }
    let value = context.bind(term.value) { value in
      let asText = (term.mayBe(.string) ? value.hasBSONType("objectId") : false, MongoValue.op("$toString", value))
      let asDouble = (term.mayBe(.number) ? value.hasBSONType("decimal") : false, value.converted(to: "double"))
      return .first(of: [asText, asDouble], else: value)
    }
    return term.with(value)
  }

  /// A value that is the same for equal terms, whatever the order of their keys, and differs for all others.
  ///
  /// An expression cannot recurse, so an array or an object is listed level by level. Each container appears as its
  /// size or its sorted keys, and its children follow in the next level.
  func identity(of term: Term) -> MongoValue {
    guard term.type?.isScalar != true else { return asRead(term).value.orNull }
    return context.bind(term.value) { value in
      // A level takes at least five bytes.
      let mostLevels = MongoValue.op("$toInt", .op("$divide", .op("$bsonSize", ["v": value]), 5))
      let rounds = MongoValue.op("$range", 0, .op("$min", mostLevels, 200))
      let listed = MongoValue.reduce(rounds, from: ["levels": [], "next": [value]]) { state, _ in
        .when(state.field("next").isEmptyArray, state, else: listingNextLevel(of: state))
      }
      let isContainer = MongoValue.op("$in", .op("$type", value), ["object", "array"])
      return .when(
        isContainer, context.bind(listed) { $0.field("levels") }, else: asRead(Term(value)).value.orNull)
    }
  }

  /// A document that MongoDB orders as Wherefore orders values: by the rank of the type, and then by the value.
  func rank(of term: Term) -> MongoValue {
    bind(asRead(term)) { term in
      let branches = ValueType.allCases.filter { $0 != .null }.map { type in
        (isOfType(type, term), MongoValue.rank(type.sortRank, orderedPart(of: term.value, as: type)))
      }
      let ofNil = MongoValue.rank(ValueType.null.sortRank, .null)
      // A UUID, or any other type of BSON such as a regular expression, is ordered as MongoDB orders it.
      let other = MongoValue.when(term.value.isNotNil, .rank(ValueType.string.sortRank, term.value), else: ofNil)
      return .first(of: branches, else: other)
    }
  }

  /// What orders two values of one type. It is null for the types whose values all tie.
  func orderedPart(of value: MongoValue, as type: ValueType) -> MongoValue {
    switch type {
    case .boolean, .number, .string, .date, .bytes: value
    case .pointer: [value.field("className"), value.field("objectId")]
    case .file: value.field("name")
    case .null, .point, .polygon, .array, .object: .null
    }
  }

  private func listingNextLevel(of state: MongoValue) -> MongoValue {
    let opened = context.map(state.field("next")) { value in
      let entries: MongoValue = [
        "$sortArray": ["input": .op("$objectToArray", essence(of: value)), "sortBy": ["k": 1]]
      ]
      let object = context.bind(entries) {
        ["head": ["keys": $0.field("k")], "children": context.map($0) { $0.field("v") }]
      }
      let array: MongoValue = ["head": ["size": .op("$size", value)], "children": value]
      let scalar: MongoValue = ["head": asRead(Term(value)).value, "children": []]
      return .when(value.hasBSONType("object"), object, else: .when(.op("$isArray", value), array, else: scalar))
    }
    return context.bind(opened) { opened in
      [
        "levels": .op("$concatArrays", state.field("levels"), [opened.field("head")]),
        "next": .joined(opened.field("children")),
      ]
    }
  }

  /// A document without what its equality ignores: a file's URL, and the vertex that closes a ring.
  private func essence(of document: MongoValue) -> MongoValue {
    let ring = document.field("coordinates")
    let isClosed = MongoValue.op("$first", ring).equals(.op("$last", ring))
    let open = MongoValue.when(isClosed, .op("$slice", ring, .op("$subtract", .op("$size", ring), 1)), else: ring)
    let other = MongoValue.when(
      isOfType(.polygon, Term(document)), ["__type": "Polygon", "coordinates": open], else: document)
    return .when(isOfType(.file, Term(document)), ["__type": "File", "name": document.field("name")], else: other)
  }
}

extension MongoValue {
  static func rank(_ rank: Int, _ value: MongoValue) -> MongoValue { ["rank": .integer(Int64(rank)), "value": value] }
}
