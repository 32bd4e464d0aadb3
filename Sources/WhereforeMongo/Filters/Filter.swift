import WhereforeCore

/// A filter of `find` or `$match`, before it is laid out as a document.
enum Filter: Junction {
  case constant(Bool)
  case all([Filter])
  case any([Filter])
  indirect case not(Filter)
  /// An operator on a dotted path: `.test("score", "$gt", 1000)`. A pattern is tested by `$eq`.
  case test(String, String, MongoValue)
  /// A test for which MongoDB is to use no index.
  indirect case unindexed(Filter)
  /// An aggregation expression, which no index serves.
  case expression(MongoValue)
  /// A plain test, or for the documents in which it could miss an ObjectId or a UUID, the exact one.
  indirect case textTest(Filter, unless: TypeTest, then: Filter)

  /// A path that has one of some types. Unlike an expression, an index serves this.
  struct TypeTest: Hashable {
    let path: ExactString
    var types: [Identifier]

    var filter: Filter {
      types.isEmpty ? .constant(false) : .test(path.text, "$type", .array(types.map(\.bsonType)))
    }
  }

  var truth: Bool? { if case .constant(let truth) = self { truth } else { nil } }
  var partsOfAll: [Filter]? { if case .all(let parts) = self { parts } else { nil } }
  var partsOfAny: [Filter]? { if case .any(let parts) = self { parts } else { nil } }

  /// The test that a path has one of some values, or fits one that is a pattern.
  static func path(_ path: String, isAmong values: [MongoValue]) -> Filter {
    if let only = values.only { return .test(path, "$eq", only) }
    return values.isEmpty ? .constant(false) : .test(path, "$in", .array(values))
  }

  /// Joins the plain tests of one path, so that an index is searched between both bounds of a range.
  static func merging(_ parts: [Filter], inAll: Bool) -> [Filter] {
    func join(_ parts: [Filter]) -> Filter { inAll ? .all(of: parts) : .any(of: parts) }
    var tests: [TypeTest: [(plain: Filter, exact: Filter)]] = [:]
    for case .textTest(let plain, let typeTest, let exact) in parts {
      tests[typeTest, default: []].append((plain, exact))
    }
    return parts.compactMap { part in
      guard case .textTest(_, let typeTest, _) = part else { return part }
      return tests.removeValue(forKey: typeTest).map { tests in
        .textTest(join(tests.map(\.plain)), unless: typeTest, then: join(tests.map(\.exact)))
      }
    }
  }

  var negated: Filter {
    switch self {
    case .constant(let truth): .constant(!truth)
    case .not(let inner): inner
    case .all, .any, .test, .unindexed, .expression, .textTest: .not(self)
    }
  }

  /// The filter as a person would write it: `{"score":{"$gt":1,"$lt":9},"name":"Kim"}`.
  var document: MongoValue {
    var fields: [MongoValue.Field] = []
    var positions: [ExactString: Int] = [:]
    var clashing: [MongoValue] = []
    for part in partsOfAll ?? [self] {
      guard let field = part.field else { continue }
      guard let position = positions[ExactString(field.name)] else {
        positions[ExactString(field.name)] = fields.count
        fields.append(field)
        continue
      }
      if let merged = Self.sideBySide(fields[position], field) {
        fields[position].value = merged
      } else {
        clashing.append(.document([field]))
      }
    }
    return .document(clashing.isEmpty ? fields : fields + [.init("$and", .array(clashing))])
  }

  /// The one field that says this. Nil for what is always true.
  private var field: MongoValue.Field? {
    switch self {
    case .constant(true): nil
    // This reads no document.
    case .constant(false): .init("_id", ["$in": []])
    case .all(let parts): .init("$and", .array(parts.map(\.document)))
    // The planner does not see through a double negative.
    case .unindexed(let inner): .init("$nor", [["$nor": [inner.document]]])
    case .any(let parts): .init("$or", .array(parts.map(\.document)))
    case .expression(let expression): .init("$expr", expression)
    case .textTest(let plain, let typeTest, let exact):
      Filter.any(of: [plain, .all(of: [typeTest.filter, exact])]).field
    // A bare document could be read as operators.
    case .test(let path, "$eq", let value) where value.fields == nil: .init(path, value)
    case .test(let path, let name, let value): .init(path, [name: value])
    case .not(.test(let path, "$eq", let value)): .init(path, [value.isRegex ? "$not" : "$ne": value])
    case .not(.test(let path, "$in", let values)): .init(path, ["$nin": values])
    case .not(.test(let path, "$exists", _)): .init(path, ["$exists": false])
    case .not(let inner): .init("$nor", .array((inner.partsOfAny ?? [inner]).map(\.document)))
    }
  }

  /// The operators of two tests on one path, side by side. Nil if they cannot stand so.
  private static func sideBySide(_ first: MongoValue.Field, _ second: MongoValue.Field) -> MongoValue? {
    guard !first.name.hasPrefix("$"), !first.value.isRegex, let added = second.value.fields?.only else { return nil }
    let operators = (first.value.fields ?? [.init("$eq", first.value)]) + [added]
    guard first.value[added.name] == nil, !operators.contains(where: { $0.name.hasPrefix("$geo") }) else { return nil }
    return .document(operators)
  }
}
