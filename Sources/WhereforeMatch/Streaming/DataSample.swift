import WhereforeCore

/// Looks in the first rows for signs that a query tests the wrong key, or a key against the wrong type.
package final class DataSample {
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
  private var rows = 0

  package init(_ query: ResolvedQuery) {
    gather(query.filter)
    for case .key(let path, _) in query.order { expect(path, types: [], at: .unknown) }
  }

  var isComplete: Bool { rows >= Self.size || expectations.allSatisfy(\.isMet) }

  package var diagnostics: [QueryDiagnostic] {
    let rowsSeen = rows < Self.size ? "the data" : "the first 1,000 rows"
    return expectations.filter { !$0.isMet && rows > 0 }.compactMap { expectation in
      let key = expectation.path.path.quoted
      guard !expectation.typesSeen.isEmpty else {
        let hint = Spelling.hint(for: expectation.path.path.description, among: keysSeen.sorted())
        return QueryDiagnostic(
          .keyNeverSeen, "The key \(key) is nowhere in \(rowsSeen).\(hint)", at: expectation.origin)
      }
      guard
        let seen = ValueType.allCases.first(where: { $0 != .null && $0 != .array && expectation.typesSeen.contains($0) }
        )
      else { return nil }
      let message =
        "The key \(key) is compared with \(expectation.types[0].phrase), but in \(rowsSeen) it holds \(seen.phrase)."
      return QueryDiagnostic(.typeNeverSeen, message, at: expectation.origin)
    }
  }

  private var keysSeen: Set<String> = []

  func observe(_ row: JSONRow) {
    guard !isComplete else { return }
    Arena.withTemporary { arena in
      // A row with a bad value is reported if the query reads that value, and otherwise tells us nothing.
      guard let whole = try? row.whole(in: &arena) else { return }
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
    _ = row.reaches(expectation.steps[...]) { value, _ in
      if !value.isMissing { expectation.typesSeen.insert(value.type) }
      if case .array(let elements) = value { expectation.typesSeen.formUnion(elements.lazy.map(\.type)) }
      return false
    }
    if expectation.path.keys.only?.isTimestampKey == true, expectation.typesSeen.remove(.string) != nil {
      expectation.typesSeen.insert(.date)
    }
    expectation.isMet =
      expectation.types.isEmpty
      ? !expectation.typesSeen.isEmpty : !expectation.typesSeen.isDisjoint(with: expectation.types)
  }

  private func gather(_ logic: Logic) {
    ResolvedPart.logic(logic).forEach { part, origin in
      switch part {
      case .logic(.field(let path, let test, _)): expect(path, types: Self.types(passing: test), at: origin)
      case .term(.path(let path)): expect(path, types: [], at: origin)
      default: break
      }
    }
  }

  private func expect(_ path: ResolvedPath, types: [ValueType], at origin: Origin) {
    guard path.element == nil, !path.keys.isEmpty, !path.isRelation, expectations.count < Self.mostExpectations,
      !expectations.contains(where: { $0.path == path && ($0.types == types || types.isEmpty) })
    else { return }
    expectations.append(
      Expectation(path: path, steps: PathStep.steps(path.keys, in: &storage), types: types, origin: origin))
  }

  private static func types(passing test: Test) -> [ValueType] {
    switch test {
    // An included object compares as its pointer.
    case .oneOf(let values, _):
      values.lazy.map(\.type).filter { $0 != .null }.uniqued().flatMap { $0 == .pointer ? [$0, .object] : [$0] }
    case .ordered(_, let bound, _), .contains(let bound, _, _):
      bound.type == .null || bound.type == .pointer ? [] : [bound.type]
    case .text, .regex: [.string]
    case .within: [.point]
    case .encloses: [.polygon]
    case .exists, .strays, .selected, .related, .search: []
    }
  }
}
