import WhereforeCore

// Field tests for a server on PostgreSQL, where the spelling of each depends on the type of its column.
extension WhereWriter {
  /// A test on a column or on a key inside one: `tags == 'a'` is `{"tags":{"$in":["a"]}}` on an Array.
  mutating func column(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    if case .related(let owner, let key) = test { return relatedTo(owner, key: key, at: here) }
    guard let path = typed(path, as: path.keys.count > 1 ? .object : test.likelyColumn, at: here) else {
      guard let truth = test.acceptsMissing else { return refuseColumn("has no column \(path.path.quoted)", at: here) }
      return .constant(truth)
    }
    if here.className == "_User", path.keys[0] == "password" || path.keys[0] == "authData" {
      return refuseColumn("keeps \(path.firstKey.path.quoted) apart from the columns that can be tested", at: here)
    }
    guard let type = path.type else { return insideColumn(path, test, at: here) }
    guard let test = test.narrowed(to: type.valueType) else { return .constant(false) }
    switch test {
    case .exists:
      // A column holds a saved null as it holds nothing, and the server returns neither.
      return isNull(path, at: here).negated
    case .inSubquery(let inner):
      return subquery(path, inner, at: here)
    case .encloses:
      return refuseColumn("takes the edges of a stored polygon for straight lines on a flat map", at: here)
    case .search:
      return refuseColumn("has no text search that finds what MongoDB's does", at: here)
    case .oneOf, .ordered, .text, .regex, .contains, .hasElementOutside, .within, .related, .grantsRead:
      return type == .array ? arrayColumn(path, test, at: here) : scalarColumn(path, test, at: here)
    }
  }

  /// The path with the type of its column, which is guessed if nothing declares it. Nil if the schema lacks the column.
  mutating func typed(_ path: ResolvedPath, as guess: FieldType, at here: Position) -> ResolvedPath? {
    guard path.column == nil else { return path }
    guard !hasSchema(at: here) else { return nil }
    var typed = path
    typed.column = guess
    assume(typed.firstKey, "is a column that holds \(guess.valueType.phrase)", at: here)
    return typed
  }

  /// Reports a clause that only a server on PostgreSQL has no spelling for.
  mutating func refuseColumn(_ reason: String, at here: Position) -> Clause {
    refuse("on PostgreSQL " + reason, at: here)
  }

  mutating func isNull(_ path: ResolvedPath, at here: Position) -> Clause {
    path.isNeverNull ? .constant(false) : .isNull(key(for: path.path, at: here))
  }

  /// A constraint that shares its key with no other. Unless it is `$ne`, it is unknown where the column is null.
  mutating func constraint(
    _ path: ResolvedPath, _ form: FieldConstraint.Form, complement: FieldConstraint.Form? = nil, isAlone: Bool = true,
    at here: Position
  ) -> Clause {
    .constraint(
      FieldConstraint(
        key: key(for: path.path, at: here), form: form, complement: complement, isAlone: isAlone,
        isOnNullableColumn: !path.isNeverNull))
  }

  /// A test on a column that holds one value.
  mutating func scalarColumn(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    switch test {
    case .oneOf(let values, let options) where !options.isEmpty:
      let folded = values.compactMap(\.string).map {
        columnText(path, TextPattern($0, atStart: true, atEnd: true, options: options), at: here)
      }
      return .any(of: folded + [columnEquality(path, values.filter { $0.type != .string }, at: here)])
    case .oneOf(let values, _): return columnEquality(path, values, at: here)
    case .ordered(let inequality, let bound, let options):
      guard options.isEmpty else { return refuse("cannot ignore case or diacritics in an ordering", at: here) }
      return columnRange(path, inequality, bound, at: here)
    case .text(let pattern): return columnText(path, pattern, at: here)
    case .regex(let pattern): return columnRegex(path, pattern, at: here)
    case .within(let region, let givesOrder): return within(path, region, givesOrder: givesOrder, at: here)
    case .exists, .contains, .hasElementOutside, .encloses, .inSubquery, .related, .search, .grantsRead:
      return refuseColumn("cannot apply this test to \(path.path.quoted)", at: here)
    }
  }

  private mutating func columnEquality(_ path: ResolvedPath, _ values: [QueryValue], at here: Position) -> Clause {
    var branches: [Clause] = []
    var listed: [QueryValue] = []
    for value in values where value.canBeStoredInColumn {
      if let refusal = refusal(ofColumnConstant: value, at: here) { return refusal }
      switch value {
      case .null: branches.append(isNull(path, at: here))
      case .bool, .integer, .double, .string: listed.append(value)
      // A Date object under an operator fails the request.
      case .date(let date): listed.append(.string(date.description))
      case .file(let name, _): listed.append(.string(name))
      // The column holds the id alone.
      case .pointer(let pointer): if path.points(to: pointer.className) { listed.append(.string(pointer.objectId)) }
      case .bytes, .object: branches.append(constraint(path, .operators(["$eq": value]), at: here))
      // Equality of points has a tolerance, and the edges of a box have none.
      case .point(let point):
        branches.append(within(path, .box(southwest: point, northeast: point), givesOrder: false, at: here))
      case .polygon, .array: return refuseColumn("compares polygons only roughly", at: here)
      }
    }
    if let value = listed.only {
      branches.insert(constraint(path, .bare(value), complement: .operators(["$ne": value]), at: here), at: 0)
    } else if !listed.isEmpty {
      branches.insert(constraint(path, .operators(["$in": .array(listed)]), at: here), at: 0)
    }
    return .any(of: branches)
  }

  private mutating func columnRange(
    _ path: ResolvedPath, _ inequality: Inequality, _ bound: QueryValue, at here: Position
  ) -> Clause {
    switch bound {
    case .integer, .double, .date:
      if let refusal = refusal(ofColumnConstant: bound, at: here) { return refusal }
      let operators = QueryObject(key: inequality.parseOperator, value: bound)
      return constraint(path, .operators(operators), isAlone: false, at: here)
    case .bool(let bound):
      // The server drops a bound of false.
      let passing = [false, true].filter { inequality.admits(isLess: !$0 && bound, isGreater: $0 && !bound) }
      return columnEquality(path, passing.map(QueryValue.bool), at: here)
    case .string(let text), .file(let text, _):
      return columnText(path, inequality, text, at: here)
    case .pointer(let pointer) where path.points(to: pointer.className):
      return columnText(path, inequality, pointer.objectId, at: here)
    case .null, .bytes, .pointer, .point, .polygon, .array, .object:
      return refuseColumn("cannot order \(path.path.quoted) against \(bound.type.phrase)", at: here)
    }
  }

  /// Refuses a value that the database would not compare as itself. Nil if it can be sent.
  mutating func refusal(ofColumnConstant value: QueryValue, at here: Position) -> Clause? {
    if let refusal = refusal(ofConstant: value, at: here) { return refusal }
    if let date = value.date, !ServerBehavior.datesOfColumns.contains(date) {
      return refuseColumn("takes only dates from the year 1 to 9999", at: here)
    }
    // Inside JSON, a file also has its URL, and a polygon may or may not be closed.
    guard value.children.contains(where: \.holdsFileOrPolygon) else { return nil }
    return refuseColumn("cannot compare a file or a polygon inside an array or an object", at: here)
  }
}

extension ResolvedPath {
  var isNeverNull: Bool { keys.only.map { $0 == "objectId" || $0.isTimestampKey } ?? false }

  func points(to className: String) -> Bool { column?.targetClass.map(ExactString.init(_:)) == ExactString(className) }
}

extension QueryValue {
  /// False for text with a NUL in it, which PostgreSQL refuses, and so no object has.
  var canBeStoredInColumn: Bool {
    !holds { part in
      switch part {
      case .string(let text), .file(let text, _): text.utf8.contains(0)
      case .pointer(let pointer): pointer.objectId.utf8.contains(0) || pointer.className.utf8.contains(0)
      case .object(let object): object.contains { $0.key.utf8.contains(0) }
      case .null, .bool, .integer, .double, .date, .bytes, .point, .polygon, .array: false
      }
    }
  }

  fileprivate var holdsFileOrPolygon: Bool { holds { $0.type == .file || $0.type == .polygon } }
}

extension ValueTest {
  /// The type of column that this was most likely written for: a Number for `> 3`.
  fileprivate var likelyColumn: FieldType {
    switch self {
    case .oneOf(let values, _): values.lazy.compactMap(FieldType.init(of:)).first ?? .string
    case .ordered(_, let bound, _): FieldType(of: bound) ?? .string
    case .contains(let needle, _, let meaning): meaning == .substring && needle.type == .string ? .string : .array
    case .hasElementOutside: .array
    case .within: .geoPoint
    case .encloses: .polygon
    case .inSubquery(let inner) where inner.value == nil: .pointer(to: inner.query.className)
    case .inSubquery(let inner): inner.value?.path?.type ?? .string
    case .exists, .text, .regex, .related, .search, .grantsRead: .string
    }
  }
}
