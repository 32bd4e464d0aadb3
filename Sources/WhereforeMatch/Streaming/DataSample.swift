import WhereforeCore

/// Looks in the rows for signs that a query names the wrong key or type, as `scroe > 1` and `score == 'x'` do.
///
/// It reads the first rows whole. After those, it reads only the rows of a file that mention a key in doubt.
package final class DataSample {
  /// An expectation, and what the rows have shown of it.
  private struct Search {
    let expected: KeyExpectation
    let steps: UnsafeBufferPointer<PathStep>
    /// A row that has the key holds one of these texts.
    let signs: [String]
    var isMet = false
    var typesSeen: Set<ValueType> = []
    /// Whether a store has ISO text here, from a row of plain JSON.
    var hasImportedDateText = false
    /// Where the first row has an array of objects with the key, if it lacks the key itself: `data.items`.
    var likelyRoot: String?

    func wantsToSee(_ text: Bytes) -> Bool {
      // A key that has held only null draws no warning, so nothing more needs to be learnt of it.
      let isInDoubt = !isMet && (typesSeen.isEmpty || !typesSeen.isSubset(of: [.null, .array]))
      return isInDoubt && signs.contains { $0.withBytes(text.offset) != nil }
    }
  }

  private static let size = 1000

  private var storage = Arena()
  private var searches: [Search] = []
  /// The top-level keys of the rows, from which a misspelt one gets its hint.
  private var keysSeen: Set<String> = []
  /// What is expected of other classes: by sub-queries, and by the paths that were seen to pass a pointer.
  private(set) var elsewhere: [(className: String, expectation: KeyExpectation)] = []
  /// How many rows it has looked at.
  package private(set) var rows = 0
  /// Whether the source stopped before the end of its rows.
  package var isCutShort = false

  /// Rows that the viewer may not read are not looked at, and keys that are hidden are never suggested.
  private var visibility: Program?
  let access: Access?
  private let hiddenKeys: [ExactString]
  /// Whether the rows are a file's, all of which pass by.
  private var isOfFile = true
  /// How the ids start that a store gave to rows of plain JSON, if it may have any.
  package var prefixOfLocalIds: String?
  /// The class to name in a message, if it is not the query's own.
  var otherClass: String?

  init(_ expected: [KeyExpectation], of query: ResolvedQuery) {
    access = query.access
    hiddenKeys = query.access?.protectedKeys(of: query.className).map(\.name) ?? []
    for expectation in expected {
      guard let first = expectation.path.keys.first, !hiddenKeys.contains(first) else { continue }
      let key = expectation.path.keys.last { $0.arrayIndex == nil } ?? first
      // Parse Server's database puts `_p_` in front of a key, and some programs escape all but ASCII.
      let signs = key.text.utf8.allSatisfy(\.isWordCharacter) ? [key.text + "\""] : [key.text + "\"", "\\"]
      let steps = PathStep.steps(expectation.path.keys.map(PathKey.init), in: &storage)
      searches.append(Search(expected: expectation, steps: steps, signs: signs))
    }
  }

  /// A sample for a scan of files. Where a schema has the class, it has judged the projection's own keys already.
  package convenience init(_ query: ResolvedQuery, executor: Executor) throws {
    let isDescribed = executor.catalog?.fields(of: query.className) != nil
    let projected = KeyExpectation.all(in: query.shape.projection).filter { !isDescribed || $0.path.keys.count > 1 }
    self.init(KeyExpectation.all(in: query) + projected, of: query)
    elsewhere = KeyExpectation.inSubqueries(of: query)
    try limitToVisibleRows(of: query, executor: executor)
  }

  /// `knownTypes` gives the types under a top-level key, where the source keeps them, as the store does. An expectation
  /// that they meet is not looked for.
  package convenience init(_ query: ResolvedQuery, knownTypes: (ExactString) -> [ValueType]) {
    let open = KeyExpectation.all(in: query, isTyped: true).filter { expectation in
      let known = expectation.path.keys.first.map(knownTypes) ?? []
      guard expectation.path.keys.count == 1 else { return !known.contains(.pointer) }
      return !known.contains { expectation.types.isEmpty || expectation.types.contains($0) }
    }
    self.init(open, of: query)
    isOfFile = false
  }

  package func limitToVisibleRows(of query: ResolvedQuery, executor: Executor) throws {
    guard query.access != nil else { return }
    var readable = query
    readable.filter = .constant(true)
    visibility = try executor.program(for: readable)
  }

  /// Whether it has read all the rows that it reads whole.
  package var isComplete: Bool { rows >= Self.size || isSatisfied }

  /// Whether all that was expected has been found.
  var isSatisfied: Bool { searches.allSatisfy(\.isMet) }

  /// Whether some rows may tell it anything new. Their text is not searched for a top-level key that they lack.
  func wantsToSee(_ text: Bytes, lacking absentKeys: [ExactString] = []) -> Bool {
    !isComplete || searches.contains { !absentKeys.contains($0.expected.path.keys[0]) && $0.wantsToSee(text) }
  }

  /// The paths and types that are looked for. Two samples of the same rows with equal subjects give equal diagnostics.
  package var subjects: [FieldPath: [[ValueType]]] {
    Dictionary(grouping: searches.map(\.expected), by: \.path).mapValues { $0.map(\.types) }
  }

  package var diagnostics: [QueryDiagnostic] {
    rows > 0 ? searches.filter { !$0.isMet }.compactMap(diagnostic).uniqued() : []
  }

  private func diagnostic(for search: Search) -> QueryDiagnostic? {
    let expected = search.expected
    var rowsSeen = isCutShort ? "the first rows" : "the data"
    if rows >= Self.size, !isOfFile { rowsSeen = "the first 1,000 rows" }
    if let otherClass { rowsSeen += " of \(otherClass.quoted)" }
    let key = expected.path.quoted
    if search.hasImportedDateText, expected.types.contains(.date) {
      let remedy = "compare it with text, or import it with a --schema that makes it a Date"
      return QueryDiagnostic(.schemaNeeded, "The key \(key) was imported as text; \(remedy).", at: expected.origin)
    }
    guard !search.typesSeen.isEmpty else {
      let names = access?.isRestricted == true ? [] : keysSeen.subtracting(hiddenKeys.map(\.text)).inOrder()
      var hint = Spelling.hint(for: expected.path.description, among: names)
      if expected.path.keys == ["_id"], names.contains("objectId") { hint = " Did you mean 'objectId'?" }
      if let root = search.likelyRoot { hint = " If the rows are under \(root.quoted), name that with --root." }
      return QueryDiagnostic(.keyNeverSeen, "The key \(key) is nowhere in \(rowsSeen).\(hint)", at: expected.origin)
    }
    let telling = search.typesSeen.subtracting([.null, .array])
    guard let seen = ValueType.allCases.first(where: telling.contains) else { return nil }
    let message =
      "The key \(key) is compared with \(expected.types[0].phrase), but in \(rowsSeen) it holds \(seen.phrase)."
    return QueryDiagnostic(.typeNeverSeen, message, at: expected.origin)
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
    guard wantsToSee(row.text) else { return }
    Arena.withTemporary { arena in
      // A row with a bad value is reported if the query reads that value, and otherwise tells us nothing.
      if let whole = try? row.whole(in: &arena) { observe(whole.asRow, writtenAs: row.text) }
    }
  }

  func observe(_ row: Cell, writtenAs text: Bytes) {
    guard wantsToSee(text) else { return }
    if let visibility, (try? visibility.matches(row)) != true { return }
    rows += 1
    if case .object(let members) = row, keysSeen.count < 1000 {
      keysSeen.formUnion(members.prefix(1000).map(\.key.text))
    }
    for index in searches.indices where rows <= Self.size ? !searches[index].isMet : searches[index].wantsToSee(text) {
      look(at: row, for: &searches[index])
      if rows == 1, isOfFile, access == nil {
        searches[index].likelyRoot = Self.root(ofRowsWith: searches[index].steps[0].name, in: row)
      }
    }
  }

  private func look(at row: Cell, for search: inout Search) {
    let expected = search.expected
    // What lies past a pointer or a Relation is not in these rows, but in those of its class.
    var target = row.member(named: search.steps[0].name).relationClass.map { (className: $0.text, position: 1) }
    func follow(_ reference: Cell, _ step: PathStep, _: Bool) -> Cell? {
      let position = search.steps.firstIndex { $0.name.baseAddress == step.name.baseAddress } ?? 0
      target = (reference.reference?.className.text ?? "", position)
      return nil
    }
    let isPlain = isOfFile && row.member(named: Bytes(literal: "objectId")).isMissing
    let readsDates = isPlain || expected.path.keys.only?.isTimestampKey == true
    var seen: Set<ValueType> = []
    var hasDateText = false
    func note(_ value: Cell) {
      seen.insert(value.type)
      if case .string(let text) = value, ISO8601.read(text) != nil { hasDateText = true }
    }
    _ = row.reaches(search.steps[...], follow: follow) { value, _ in
      if !value.isMissing { note(value) }
      if case .array(let elements) = value { elements.forEach(note) }
      return false
    }
    if hasDateText, readsDates { seen.insert(.date) }
    if hasDateText, wasImportedAsPlainJSON(row) { search.hasImportedDateText = true }
    if expected.path.keys.only?.isTimestampKey == true, seen.remove(.string) != nil { seen.insert(.date) }
    search.typesSeen.formUnion(seen)
    let fits = expected.types.isEmpty || !search.typesSeen.isDisjoint(with: expected.types)
    search.isMet = target != nil || fits && !search.typesSeen.isEmpty
    guard let target, target.position > 0, target.position < search.steps.count else { return }
    // Past a pointer, 1 may be a Boolean and a string an id, so only the key is looked for.
    let rest = FieldPath(expected.path.keys[target.position...])
    if rest.keys[0].leavesPointer {
      elsewhere.append((target.className, KeyExpectation(path: rest, origin: expected.origin)))
    }
  }

  /// Such a row has got a local id, or has kept the `_id` that its id came from.
  private func wasImportedAsPlainJSON(_ row: Cell) -> Bool {
    guard let prefixOfLocalIds, case .string(let id) = row.member(named: Bytes(literal: "objectId")) else {
      return false
    }
    return id.starts(with: prefixOfLocalIds.utf8) || !row.member(named: Bytes(literal: "_id")).isMissing
  }

  /// The path, at most a few keys long, to an array whose first object has a key.
  private static func root(ofRowsWith key: Bytes, in value: Cell, depth: Int = 4) -> String? {
    guard case .object(let members) = value, depth > 0 else { return nil }
    for member in members {
      if case .array(let rows) = member.value, rows.first?.member(named: key).isMissing == false {
        return member.key.text
      }
      if let below = root(ofRowsWith: key, in: member.value, depth: depth - 1) { return member.key.text + "." + below }
    }
    return nil
  }
}
