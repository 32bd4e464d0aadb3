import Wherefore

/// What one run of a query read besides its own rows: the class `Team` for `team.town`, or the team `t1` to include it.
///
/// It is filled as SQL names tables and as the matcher scans, so no second set of rules says what a query depends on.
final class ReadLog: @unchecked Sendable {
  /// The classes and Relations that any row of may count.
  private(set) var classes: Set<ExactString> = []
  /// The objects that were asked for by id, whether or not they were found.
  private(set) var objects: Set<ObjectPointer> = []
  private var expectsOwnTable = false

  func note(className: String, ids: [String]? = nil) {
    if let ids {
      objects.formUnion(ids.map { ObjectPointer(className: className, objectId: $0) })
    } else {
      classes.insert(ExactString(className))
    }
  }

  /// The tables for writing one statement. The first that it names is the query's own, which is not noted.
  func tables(forStatementOn directory: Directory) -> some TableDirectory {
    expectsOwnTable = true
    return NotedTables(directory: directory, log: self)
  }

  private struct NotedTables: TableDirectory {
    let directory: Directory
    let log: ReadLog

    func table(for className: String) -> String {
      if !log.expectsOwnTable { log.note(className: className) }
      log.expectsOwnTable = false
      return directory.table(for: className)
    }

    func joinTable(key: String, of className: String) -> String {
      log.note(className: JoinClass(key: key, owner: className).name)
      return directory.joinTable(key: key, of: className)
    }

    /// A Relation that has no table yet is never named, though its first member may change the results.
    func hasRelation(_ join: JoinClass) -> Bool {
      if !directory.hasRelation(join) { log.note(className: join.name) }
      return directory.hasRelation(join)
    }

    func candidates(passing test: ValueTest, at path: FieldPath, in className: String) -> Fragment? {
      directory.candidates(passing: test, at: path, in: className)
    }
  }
}
