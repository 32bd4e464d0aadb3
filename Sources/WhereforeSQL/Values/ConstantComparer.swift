import WhereforeCore

/// Compares one value of any type with constants: `name IN {'Kim', 'Lee'}`, `born < date`. No array is opened.
struct ConstantComparer: ContextWriter {
  /// The most strings for which `==[c]` is written as one pattern each.
  private static let mostPatterns = 64
  /// The most constants for which a containment operator is written, once for each.
  private static let mostContainments = 8

  let context: SQLContext

  /// Whether the value equals one of the list. Null in the list also matches a missing value.
  func isAmong(_ value: SQLValue, _ list: [QueryValue], _ options: TextOptions = []) -> SQLCondition {
    cases.holds(for: value) { value in
      var tests: [SQLCondition] = []
      for type in list.map(\.type).uniqued() {
        tests.append(isAmong(value, list.filter { $0.type == type }, ofType: type, options))
      }
      return .any(of: tests)
    }
  }

  /// Equality with the value or one of its elements, where the database has an operator for it that an index can serve.
  func holdsByOperator(_ value: SQLValue, _ list: [QueryValue]) -> SQLCondition? {
    if case .json(let node) = value {
      guard value.mayBeArray, node.isInColumn, node.presence.isAlways, list.count <= Self.mostContainments else {
        return nil
      }
      let tests = list.compactMap { dialect.holds(node, $0) }
      list.forEach(constants.checkStorable)
      return tests.count == list.count ? .any(of: tests) : nil
    }
    guard case .series(let series) = value, case .column(let column, let storage) = series.origin,
      list.allSatisfy({ $0.type == storage.valueType && $0.type != .date })
    else { return nil }
    let storable = list.compactMap { constants.constant($0, in: storage) }
    return dialect.nativeTypes?.overlaps(column, storable, storage: storage)
  }

  /// Whether the value has the bound's type and lies on one side of it. Not for `either`, `fetched` or `checked`.
  func compare(_ value: SQLValue, _ inequality: Inequality, _ bound: QueryValue, _ options: TextOptions = [])
    -> SQLCondition
  {
    guard let read = values.read(value, as: bound.type) else { return .never }
    let scalar = read.scalar
    if let date = bound.date { return dates.compare(scalar, inequality, date) && read.isOfType }
    if bound.type == .number { return scalars.compare(number: scalar, inequality, bound) && read.isOfType }
    // UUIDs order as their text does, and an index has them as they are.
    let isUUID = scalar.storage.isUUID && options.isEmpty && isHeld(bound, by: scalar)
    guard bound.type == .boolean || isUUID else { return compare(text: read, inequality, bound, options) }
    guard let limit = constants.constant(bound, in: scalar.storage) else { return .never }
    return .atom("\(scalar.sql) \(inequality) \(dialect.bind(limit))") && read.isOfType
  }

  private func isHeld(_ value: QueryValue, by scalar: Scalar) -> Bool {
    value.pointer?.className == scalar.className && constants.constant(value, in: scalar.storage) != nil
  }

  /// An ordering of values that are held as text: strings, bytes, files and pointers.
  private func compare(text read: TypedRead, _ inequality: Inequality, _ bound: QueryValue, _ options: TextOptions)
    -> SQLCondition
  {
    func ordered(_ left: Fragment, _ right: Fragment) -> SQLCondition {
      .atom("\(left) \(inequality) \(right)") && read.isOfType
    }
    guard let constant = constants.constant(options.fold(bound), in: .text) else { return .never }
    let limit = dialect.bind(constant)
    if bound.type == .bytes {
      return ordered(dialect.sortKey(ofBase64: values.comparable(read)), dialect.sortKey(ofBase64: limit))
    }
    let text = values.bytewise(read.scalar, options: options)
    // Pointers order by their class first, unless it is known to be the same.
    guard let boundClass = bound.pointer?.className, let ownClass = values.className(of: read),
      read.scalar.className.map({ ExactString($0) }) != ExactString(boundClass)
    else { return ordered(text, limit) }
    let isOrdered = ordered("(\(dialect.bytewise(ownClass)), \(text))", "(\(dialect.bind(boundClass)), \(limit))")
    return isOrdered && read.scalar.isNull.negated
  }

  private func isAmong(_ value: SQLValue, _ list: [QueryValue], ofType type: ValueType, _ options: TextOptions)
    -> SQLCondition
  {
    if type == .null { return types.isNil(value) }
    guard type.isOrdered else { return .any(of: list.map { equals(value.asJSON, structure: $0) }) }
    return isAmong(value, scalars: list, ofType: type, options)
  }

  private func isAmong(_ value: SQLValue, scalars list: [QueryValue], ofType type: ValueType, _ options: TextOptions)
    -> SQLCondition
  {
    guard let read = values.read(value, as: type) else { return .never }
    if type == .pointer { return isAmong(read, pointers: list) }
    if type == .string, !options.isEmpty { return isAmong(read, strings: list.compactMap(\.string), options) }
    let isListed = isAmong(read.scalar, list)
    // The type needs no test if JSON of another type cannot pass for one of these.
    if case .json(let node) = value, !list.contains(where: dialect.hasLookalike) { return isListed && node.presence }
    return isListed && read.isOfType
  }

  private func isAmong(_ scalar: Scalar, _ list: [QueryValue]) -> SQLCondition {
    if scalar.type == .date { return dates.isAmong(scalar, list) }
    if scalar.type == .number { return scalars.isAmong(number: scalar, list) }
    let held = list.compactMap { constants.constant($0, in: scalar.storage) }
    // An index that ignores case finds the candidates.
    let isCandidate = scalar.indexed.map { constants.isAmong($0, held) } ?? .always
    return isCandidate && constants.isAmong(scalar.sql, held)
  }

  private func isAmong(_ read: TypedRead, pointers: [QueryValue]) -> SQLCondition {
    let byClass = Dictionary(grouping: pointers) { ExactString($0.pointer?.className ?? "") }
    var tests: [SQLCondition] = []
    for className in byClass.keys.inOrder() {
      tests.append(isAmong(read.scalar, byClass[className] ?? []) && values.points(read, to: className.text))
    }
    return .any(of: tests) && read.isOfType
  }

  private func isAmong(_ read: TypedRead, strings: [String], _ options: TextOptions) -> SQLCondition {
    let text = values.comparable(read.scalar)
    let patterns = strings.map { TextPattern($0, atStart: true, atEnd: true, options: options) }
    func matches(_ pattern: TextPattern) -> SQLCondition {
      context.attempt { try dialect.matches(text, pattern) }
    }
    // A pattern can ignore case with no function of ours.
    if dialect.traits.foldsByFunction, options == .caseInsensitive, strings.count <= Self.mostPatterns {
      return read.isOfType && .any(of: patterns.map(matches))
    }
    let alphabet = Set(patterns.flatMap(\.alphabet))
    let subject = Scalar(dialect.fold(text, options, alphabet: alphabet), .string)
    let folded = strings.map { QueryValue.string(options.fold($0)) }
    return read.isOfType && isAmong(subject, folded)
  }

  /// Equality with a point, a polygon, an array or an object, part by part.
  private func equals(_ value: SQLValue, structure: QueryValue) -> SQLCondition {
    if let elements = structure.array { return equals(value, elements: elements) }
    if let object = structure.object { return equals(value, object: object) }
    return equals(value, shape: structure)
  }

  private func equals(_ value: SQLValue, elements: [QueryValue]) -> SQLCondition {
    let isArray = types.isArray(value)
    if isArray.isNever { return .never }
    var tests = [isArray, .atom("\(containers.count(ofArray: value)) = \(elements.count)")]
    for (index, element) in elements.enumerated() {
      tests.append(isAmong(containers.element(index, of: value), [element]))
    }
    return .all(of: tests)
  }

  private func equals(_ value: SQLValue, object: QueryObject) -> SQLCondition {
    guard case .json(let node) = value else { return .never }
    var tests: [SQLCondition] = []
    for field in object.members {
      let isEqual = cases.holds(for: containers.member(field.key, of: value)) { member in
        field.value == .null ? types.isPresent(member) && types.isNil(member) : isAmong(member, [field.value])
      }
      tests.append(isEqual)
    }
    return types.isObject(node) && .all(of: tests) && has(object.count, membersIn: node)
  }

  private func has(_ count: Int, membersIn node: JSONNode) -> SQLCondition {
    .atom("\(containers.members(of: node).select("count(*)")) = \(count)")
  }

  /// Equality with a point or a polygon. A stored ring may or may not repeat its first point.
  private func equals(_ value: SQLValue, shape: QueryValue) -> SQLCondition {
    guard case .json(let node) = value else { return .never }
    func part(_ key: String, isAmong list: [QueryValue]) -> SQLCondition {
      isAmong(.json(node.appending(.key(key))), list)
    }
    if case .polygon(let ring) = shape {
      let open = ring.openRing.map { QueryValue.array([.double($0.latitude), .double($0.longitude)]) }
      let closed = open + open.prefix(1)
      return types.hasTag(node, .polygon) && part("coordinates", isAmong: [.array(closed), .array(open)])
    }
    guard let point = shape.point else { return .never }
    return types.hasTag(node, .point) && part("latitude", isAmong: [.double(point.latitude)])
      && part("longitude", isAmong: [.double(point.longitude)])
  }
}
