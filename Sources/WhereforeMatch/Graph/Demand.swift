import WhereforeCore

/// Something that a query reads besides its own rows: the team `t1`, for `team.town` on a player of that team.
package enum Demand: Hashable, Sendable {
  case object(ObjectPointer)
  /// The members of one object's Relation, and the join rows that list them.
  case members(of: JoinClass, memberClass: ExactString, owner: ExactString)
  /// All of a class, for a sub-query.
  case everyObject(className: ExactString)
}

/// Records what an ``Executor`` reads, for a source that has only what it was asked for so far.
///
/// A run is right once its source met every demand that it made. So a caller runs, fetches what was lacking, and runs
/// again: `team.coach.name` takes three runs.
package final class DemandLog: @unchecked Sendable {
  private let lock = Lock()
  private var noted: Set<Demand> = []

  package init() {}

  package var demands: Set<Demand> { lock.holding { noted } }

  func note(_ demand: Demand) { lock.holding { _ = noted.insert(demand) } }
}
