import WhereforeCore

// Field tests in MongoDB's query operators. Each gives nil where those would not be exact.
extension FilterWriter {
  /// A test of a value that is stored as it is. Arrays, paths and nil already mean to MongoDB what they should.
  func nestedFilter(for test: ValueTest, of subject: FilterSubject) -> Filter? {
    let name = subject.name
    switch test {
    case .exists: return .test(name, "$exists", true)
    case .oneOf(let values, let options):
      guard let stored = spellings(of: values, options) else { return nil }
      let booleans = subject.path.isUntypedKey ? test.spelledBooleans.map(MongoValue.init(nested:)) : []
      return .any(of: [.path(name, isAmong: stored), notInArray(.path(name, isAmong: booleans), at: name)])
    case .ordered(let inequality, let bound, let options):
      guard bound.type.isScalar, options.isEmpty || bound.type != .string else { return nil }
      // It would take a UUID for bytes.
      guard bound.type != .bytes || storage.isParse || subject.type == .bytes else { return nil }
      return .test(name, inequality.mongoOperator, .bound(inequality, bound, in: storage))
    case .text, .regex:
      guard let patterns = MongoPattern.all(for: test), patterns.allSatisfy(\.isBounded) else { return nil }
      return .path(name, isAmong: patterns.map(\.value))
    case .contains(let needle, let options, _):
      return subject.isDirect ? contains(needle, options, in: subject) : nil
    case .hasElementOutside(let allowed):
      guard subject.isDirect, let stored = spellings(of: allowed, []) else { return nil }
      return .test(name, "$elemMatch", ["$nin": .array(stored)])
    case .within, .encloses, .inSubquery, .related, .search, .grantsRead: return nil
    }
  }

  /// A test of a pointer, a file or a point, which Parse Server stores in a form of its own.
  func convertedFilter(for test: ValueTest, of subject: FilterSubject) -> Filter? {
    let field = subject.field
    guard storage.isParse else { return nil }
    switch (field.form, Array(subject.path.keys.dropFirst()), test) {
    case (.pointer(_, let nullName), [], .exists):
      return .any(of: [.not(.test(field.name, "$eq", .null)), .test(nullName, "$exists", true)])
    case (.file, [], .exists), (.point, [], .exists), (.polygon, [], .exists): return .test(field.name, "$exists", true)
    case (.pointer, [], .oneOf(let values, _)), (.file, [], .oneOf(let values, _)), (.point, [], .oneOf(let values, _)):
      return .path(field.name, isAmong: values.compactMap(field.stored))
    case (.polygon, [], .oneOf([.null], _)): return .test(field.name, "$eq", .null)
    case (.pointer, [], .ordered(let inequality, let bound, _)), (.file, [], .ordered(let inequality, let bound, _)):
      return field.stored(bound).map { .test(field.name, inequality.mongoOperator, $0) }
    case (.pointer(let target, _), ["objectId"], .oneOf(let ids, [])):
      let pointers = ids.map { id in id.string.map { .pointer(ObjectPointer(className: target, objectId: $0)) } ?? id }
      return .path(
        field.name, isAmong: zip(ids, pointers).filter { $0.0.type != .pointer }.compactMap { field.stored($1) })
    case (.point, ["longitude"], .ordered(let inequality, let bound, _)) where bound.type == .number:
      return .test(field.name + ".0", inequality.mongoOperator, MongoValue(nested: bound))
    case (.point, ["latitude"], .ordered(let inequality, let bound, _)) where bound.type == .number:
      return .test(field.name + ".1", inequality.mongoOperator, MongoValue(nested: bound))
    default: return nil
    }
  }

  private func contains(_ needle: QueryValue, _ options: TextOptions, in subject: FilterSubject) -> Filter? {
    guard let stored = spellings(of: [needle], options) else { return nil }
    if subject.type == .array, needle.type != .array, needle != .null { return .path(subject.name, isAmong: stored) }
    let mayBeArray = subject.type == nil || subject.type == .array
    let asElement = mayBeArray ? Filter.test(subject.name, "$elemMatch", ["$in": .array(stored)]) : .constant(false)
    guard subject.type == nil || subject.type == .string, let substring = ValueTest.substring(needle, options) else {
      return asElement
    }
    guard let asText = nestedFilter(for: substring, of: subject) else { return nil }
    return mayBeArray ? .any(of: [asElement, notInArray(asText, at: subject.name)]) : asText
  }

  /// A test that the elements of an array are not to pass.
  private func notInArray(_ filter: Filter, at name: String) -> Filter {
    .all(of: [filter, .test(name, "$not", ["$type": "array"])])
  }

  /// The values and the patterns that between them match what equals one of some constants.
  private func spellings(of values: [QueryValue], _ options: TextOptions) -> [MongoValue]? {
    let texts = options.isEmpty ? [] : values.compactMap(\.string)
    let others = options.isEmpty ? values : values.filter { $0.type != .string }
    let patterns = texts.compactMap { MongoPattern(TextPattern($0, atStart: true, atEnd: true, options: options)) }
    guard patterns.count == texts.count, let stored = MongoValue.spellings(ofAll: others, in: storage) else {
      return nil
    }
    let identifiers = texts.flatMap { MongoValue.identifiers(spelled: options.fold($0), in: storage) }
    return stored + patterns.map(\.value) + identifiers
  }
}
