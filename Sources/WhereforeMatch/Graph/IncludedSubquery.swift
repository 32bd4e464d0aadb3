import WhereforeCore

/// Answers `team IN query('Team', wins > 3)` for a team that came included in the row, and that the source lacks.
final class IncludedSubquery: @unchecked Sendable {
  private let query: ResolvedQuery
  private let graph: ObjectGraph
  private let origin: Origin
  private let lock = Lock()
  private var compiled: Program?

  init(_ query: ResolvedQuery, in graph: ObjectGraph, at origin: Origin) throws {
    self.query = query
    self.graph = graph
    self.origin = origin
    // With a source the query has run already, and its own sub-queries are not to run again unless they are needed.
    if !graph.executor.hasSource { _ = try program() }
  }

  /// For a value that is not among the source's answers.
  func selects(_ value: Cell, _ scratch: inout Scratch) -> Bool {
    guard let reference = value.reference, query.className.withBytes(reference.className.equals) else { return false }
    do {
      guard case .included = value else {
        guard graph.executor.hasSource else { throw Executor.sourceNeeded(for: query.className, at: origin) }
        return false
      }
      return try !graph.isInSource(ExactString(reference.id.text), className: query.className)
        && program().matches(value)
    } catch {
      scratch.fail(QueryError(fromSource: error, at: origin))
      return false
    }
  }

  private func program() throws -> Program {
    try lock.holding {
      let program = try compiled ?? graph.executor.program(for: query)
      compiled = program
      return program
    }
  }
}
