/// A subscription's query as it was given, for the objects that its screen cannot settle.
///
/// It is compiled when such an object comes, so that `now()`, sub-queries and the viewer's roles are all up to date.
final class WholeQuery: @unchecked Sendable {
  private let query: ObjectQuery
  private let viewer: Viewer
  /// Nil unless the program stays right, and so is kept.
  private let lock: Lock?
  private var kept: Program?

  init(_ query: ObjectQuery, viewer: Viewer, keepsProgram: Bool) {
    self.query = query
    self.viewer = viewer
    self.lock = keepsProgram ? Lock() : nil
  }

  func matches(_ object: QueryObject, in round: inout MatchRound) throws -> Bool {
    var isMatch = false
    try program(in: &round).scan(CollectionOfOne(object)) { _ in
      isMatch = true
      return false
    }
    return isMatch
  }

  private func program(in round: inout MatchRound) throws -> Program {
    guard let lock else { return try round.program(for: query, as: viewer, isKept: false) }
    return try lock.holding {
      let program = try kept ?? round.program(for: query, as: viewer, isKept: true)
      kept = program
      return program
    }
  }
}

/// One call to an index. All the subscriptions that it tries see the same instant and the same roles.
struct MatchRound {
  private let context: SubscriptionContext
  private var instant: Timestamp?
  private var roles: (any RoleGraph)?

  init(_ context: SubscriptionContext) { self.context = context }

  mutating func addingRoles(to viewer: Viewer) throws -> Viewer {
    guard viewer.isAuthenticated else { return viewer }
    roles = try roles ?? context.roles()
    return try roles?.addingRoles(to: viewer) ?? viewer
  }

  fileprivate mutating func program(for query: ObjectQuery, as viewer: Viewer, isKept: Bool) throws -> Program {
    var options = context.options
    instant = instant ?? options.now ?? context.clock()
    options.now = instant
    // The warnings were reported when the query was inserted.
    var log = DiagnosticLog()
    let resolved = options.resolve(query, as: try addingRoles(to: viewer), log: &log)
    try log.finish()
    var executor = context.executor(for: query)
    // A program that is kept would remember every id that it was ever asked for.
    executor.fetchesById = !isKept
    return try executor.program(for: resolved)
  }
}
