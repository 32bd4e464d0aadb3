import WhereforeCore

/// Looks in the first rows for signs that a query tests the wrong key or type, as `scroe > 1` and `score == 'x'` do.
package final class DataSample {
  /// What a test expects to find in the data: a number under `score`, for `score > 1000`.
  private struct Expectation {
    let path: ResolvedPath
    let steps: UnsafeBufferPointer<PathStep>
    /// The types that can pass, or none if any can.
    let types: [ValueType]
    let origin: Origin
    var isMet = false
    var typesSeen: Set<ValueType> = []
  }

  private static let size = 1000
  private static let mostExpectations = 100

  private var storage = Arena()
  private var expectations: [Expectation] = []
  /// The top-level keys of the rows, from which a misspelt one gets its hint.
  private var keysSeen: Set<String> = []
  /// How many rows it has looked at.
  package private(set) var rows = 0
  /// Whether the source stopped before the end of its rows.
  package var isCutShort = false

  /// Rows that the viewer may not read are not looked at, and keys that are hidden are never suggested.
  private var visibility: Program?
  private let isTyped: Bool
  private let maySuggest: (String) -> Bool

  package convenience init(_ query: ResolvedQuery, executor: Executor) throws {
    self.init(query, knownTypes: nil)
    try limitToVisibleRows(of: query, executor: executor)
  }

  /// `knownTypes` gives the types under a top-level key, where the source keeps them, as the store does. An expectation
  /// that they meet is not looked for. Such a source also compares a string with a pointer's id in any test.
  package init(_ query: ResolvedQuery, knownTypes: ((ExactString) -> [ValueType])?) {
    isTyped = knownTypes != nil
    let hidden = query.access?.protectedKeys(of: query.className).map(\.name) ?? []
    maySuggest = { query.access?.isRestricted != true && !hidden.contains(ExactString($0)) }
    gather(query.filter)
    for case .key(let path, _, _) in query.shape.order { expect(path, types: [], at: .unknown) }
    expectations.removeAll { expectation in
      let known = expectation.path.keys.first.flatMap { knownTypes?($0) } ?? []
      guard expectation.path.keys.count == 1 else { return known.contains(.pointer) }
      return known.contains { expectation.types.isEmpty || expectation.types.contains($0) }
    }
  }

  package func limitToVisibleRows(of query: ResolvedQuery, executor: Executor) throws {
    guard query.access != nil else { return }
    var readable = query
    readable.filter = .constant(true)
    visibility = try executor.program(for: readable)
  }

  package var isComplete: Bool { rows >= Self.size || expectations.allSatisfy(\.isMet) }

  /// The paths and types that are looked for. Two samples of the same rows with equal subjects give equal diagnostics.
  package var subjects: [FieldPath: [[ValueType]]] {
    Dictionary(grouping: expectations, by: \.path.path).mapValues { $0.map(\.types) }
  }

  package var diagnostics: [QueryDiagnostic] {
    var rowsSeen = isCutShort ? "the first rows" : "the data"
    if rows >= Self.size { rowsSeen = "the first 1,000 rows" }
    return expectations.filter { !$0.isMet && rows > 0 }.compactMap { expectation in
      let key = expectation.path.path.quoted
      guard !expectation.typesSeen.isEmpty else {
        let hint = Spelling.hint(for: expectation.path.path.description, among: keysSeen.filter(maySuggest).inOrder())
        return QueryDiagnostic(
          .keyNeverSeen, "The key \(key) is nowhere in \(rowsSeen).\(hint)", at: expectation.origin)
      }
      let telling = expectation.typesSeen.subtracting([.null, .array])
      guard let seen = ValueType.allCases.first(where: telling.contains) else { return nil }
      let message =
        "The key \(key) is compared with \(expectation.types[0].phrase), but in \(rowsSeen) it holds \(seen.phrase)."
      return QueryDiagnostic(.typeNeverSeen, message, at: expectation.origin)
    }
  }

  /// Looks at a row whose JSON is known to be valid.
  package func observe(json: Bytes) {
    let padded = json + [UInt8](repeating: 0, count: JSONScanner.padding)
    var nothingFound: JSONScanner.Position?
    padded.withUnsafeBufferPointer { text in
      guard let start = text.baseAddress else { return }
      withUnsafeMutablePointer(to: &nothingFound) { found in
        observe(JSONRow(start: start, end: start + json.count, entries: .init(start: nil, count: 0), found: found))
      }
    }
  }

  func observe(_ row: JSONRow) {
    guard !isComplete else { return }
    if let visibility, (try? visibility.matches(json: Bytes(start: row.start, count: row.end - row.start))) != true {
      return
    }
    Arena.withTemporary { arena in
      // A row with a bad value is reported if the query reads that value, and otherwise tells us nothing.
      guard let whole = try? row.whole(in: &arena).asRow else { return }
      rows += 1
      if case .object(let members) = whole, keysSeen.count < 1000 {
        keysSeen.formUnion(members.prefix(1000).map(\.key.text))
      }
      for index in expectations.indices where !expectations[index].isMet {
        Self.look(at: whole, for: &expectations[index])
      }
    }
  }

  private static func look(at row: Cell, for expectation: inout Expectation) {
    // What lies past a pointer or a Relation is not in these rows, so nothing can be said against it.
    var leavesRow = row.member(named: expectation.steps[0].name).relationClass != nil
    func follow(_: Cell, _: PathStep, _: Bool) -> Cell? {
      leavesRow = true
      return nil
    }
    _ = row.reaches(expectation.steps[...], follow: follow) { value, _ in
      if !value.isMissing { expectation.typesSeen.insert(value.type) }
      if case .array(let elements) = value { expectation.typesSeen.formUnion(elements.lazy.map(\.type)) }
      return false
    }
    if expectation.path.keys.only?.isTimestampKey == true, expectation.typesSeen.remove(.string) != nil {
      expectation.typesSeen.insert(.date)
    }
    let fits = expectation.types.isEmpty || !expectation.typesSeen.isDisjoint(with: expectation.types)
    expectation.isMet = leavesRow || fits && !expectation.typesSeen.isEmpty
  }

  private func gather(_ condition: ResolvedCondition) {
    ResolvedPart.condition(condition).forEach { part, origin in
      switch part {
      case .condition(.field(let path, let test, _)):
        let passing = Self.types(passing: test)
        let spellsIds = test.spellsIds || isTyped && passing.contains(.string)
        var types = passing
        if path.isUntypedKey, !test.spelledBooleans.isEmpty { types.append(.boolean) }
        if path.isUntypedKey, spellsIds, !passing.isEmpty { types.append(.pointer) }
        expect(path, types: types, at: origin)
      case .operand(.path(let path)): expect(path, types: [], at: origin)
      default: break
      }
    }
  }

  private func expect(_ path: ResolvedPath, types: [ValueType], at origin: Origin) {
    guard path.element == nil, !path.keys.isEmpty, !path.isRelation,
      !path.keys.dropFirst().contains(where: { Accessor(rawValue: $0.text) != nil }),
      expectations.count < Self.mostExpectations,
      !expectations.contains(where: { $0.path == path && ($0.types == types || types.isEmpty) })
    else { return }
    expectations.append(
      Expectation(path: path, steps: PathStep.steps(path.pathKeys(), in: &storage), types: types, origin: origin))
  }

  private static func types(passing test: ValueTest) -> [ValueType] {
    switch test {
    case .oneOf(let values, _): values.lazy.map(\.type).filter { $0 != .null }.uniqued()
    case .ordered(_, let bound, _), .contains(let bound, _, _):
      bound.type == .null || bound.type == .pointer ? [] : [bound.type]
    case .text, .regex: [.string]
    case .within: [.point]
    case .encloses: [.polygon]
    case .exists, .hasElementOutside, .inSubquery, .related, .search, .grantsRead: []
    }
  }
}
