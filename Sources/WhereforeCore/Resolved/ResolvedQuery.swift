/// A query with nothing left to interpret, as a back end gets it: its paths have their types, and `now()` is a date.
package struct ResolvedQuery: Hashable, Sendable {
  /// One thing to sort by, such as `-score`.
  package enum Ordering: Hashable, Sendable {
    /// The value at a path: `order(by: .descending("score"))`.
    case key(ResolvedPath, isDescending: Bool, SortReading)
    /// The distance from a point, nearest first: `near(home, geo(37.77, -122.42))`.
    case distance(ResolvedPath, from: Coordinate)

    package var path: ResolvedPath {
      switch self {
      case .key(let path, _, _), .distance(let path, _): path
      }
    }
  }

  /// Empty if the class is not known.
  package var className: String
  package var filter: ResolvedCondition
  /// What the viewer may read through the filter's paths and in the results. Nil if everything.
  package let access: Access?
  /// The condition that a row passes if the viewer may read it. It is run with ``Access/forRules``.
  package var visibility: ResolvedCondition
  package var shape = ResultShape<Ordering>()
  /// Whether the clock was read for a `now()` in the query or a row rule, so that later it may resolve differently.
  package var readsClock = false

  package init(className: String, filter: ResolvedCondition, access: Access? = nil, operation: Access.Operation = .find)
  {
    self.className = className
    self.filter = filter
    self.access = access
    self.visibility = access?.visibility(of: className, for: operation) ?? .constant(true)
  }

  /// The query for one object, which gives nothing unless the viewer may get it.
  package init(getting pointer: ObjectPointer, access: Access?) {
    self.init(className: pointer.className, filter: .hasId(among: [pointer.objectId]), access: access, operation: .get)
  }
}
