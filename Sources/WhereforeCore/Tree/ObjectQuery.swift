/// A whole query: a class, a condition, and how to order, page and shape the results.
///
///     let query = ObjectQuery("GameScore")
///       .where(Field("score") > 1000)
///       .order(by: .descending("score"))
///       .limit(10)
///       .include("team.city")
///
/// Like a ``Condition``, a query keeps any mistake made in building it, and throws it when it is run or written.
public struct ObjectQuery: Hashable, Sendable, QueryArgument {
  /// One key of the order, and its direction: `-score`.
  package struct Ordering: Hashable, Sendable {
    package let path: FieldPath
    package let isDescending: Bool
    package var options: TextOptions = []
    /// Whether a model has shown that the path goes past a pointer.
    package var passesPointer = false

    package static func == (left: Self, right: Self) -> Bool {
      (left.path, left.isDescending, left.options) == (right.path, right.isDescending, right.options)
    }

    package func hash(into hasher: inout Hasher) { hasher.combine(path) }

    /// The key as the REST API's `order` writes it: `-score` if it is descending.
    package var signedKey: String { (isDescending ? "-" : "") + path.description }

    /// The same with its options: `-name[cd]`.
    package var spelling: String { options.isEmpty ? signedKey : "\(signedKey)[\(options.letters)]" }
  }

  private var name: ExactString

  /// The condition that the results pass: `.always` for `ObjectQuery("Player")`.
  public package(set) var condition: Condition

  package var shape = ResultShape<Ordering>()
  /// Set once a policy has checked the query.
  package var restriction: Restriction?

  /// The first mistake made in building the query, other than in its condition.
  private var ownFault: QueryError?

  /// Creates a query for every object of a class: `ObjectQuery("Player")`.
  public init(_ className: String) { self.init(className, condition: .always) }

  package init(_ className: String, condition: Condition) {
    name = ExactString(className)
    self.condition = condition
  }

  /// A condition alone, on no class in particular.
  package init(unnamed condition: Condition) { self.init("", condition: condition) }

  /// The class that is queried: `"Player"` for `ObjectQuery("Player")`.
  public package(set) var className: String {
    get { name.text }
    set { name = ExactString(newValue) }
  }

  /// How many results are left out at the start: 20 for `query.skip(20)`.
  public var skipCount: Int { shape.page.skip }

  /// The most results that are given: 10 for `query.limit(10)`, and nil for all.
  public var limitCount: Int? { shape.page.limit }

  /// Whether the query also counts all matches, as `query.withCount()` does.
  public var asksForCount: Bool { shape.asksForCount }

  /// The query's own order: `[.descending("score")]` for `query.order(by: .descending("score"))`.
  public var sortKeys: [SortKey] { shape.order.map { SortKey(signed: $0.signedKey, options: $0.options) } }

  /// The keys that are returned: `["name"]` for `query.select("name")`, and nil for all.
  public var selectedKeys: [String]? { shape.projection.selected?.map(\.description) }

  /// The keys that are left out: `["email"]` for `query.exclude("email")`.
  public var excludedKeys: [String] { shape.projection.excluded.map(\.description) }

  /// The paths whose pointers are replaced by their objects: `["team"]` for `query.include("team")`.
  public var includedPaths: [String] { shape.projection.included.map(\.description) }

  package var fault: QueryError? { ownFault ?? condition.fault }

  /// Whether the query is more than a class and a condition.
  package var shapesResults: Bool { !shape.isDefault || isRestricted }

  /// Whether a policy has checked the query.
  package var isRestricted: Bool { if case .some = restriction { true } else { false } }

  /// The query as a part of another, where its projection and its count have no effect.
  package var asSubquery: ObjectQuery {
    changing { query throws(QueryError) in
      guard restriction?.rules.isEmpty != false else {
        throw QueryError(.unsuitableArgument, "A sub-query would lose its row rules; restrict the whole query instead.")
      }
      guard shape.page.cursor == nil else {
        throw QueryError(.unsuitableArgument, "A sub-query cannot be paged by a cursor; use skip and limit.")
      }
      // Its format string would read such a key as one with options.
      if let key = shape.order.first(where: { !SortKey.splittingOptions(from: $0.signedKey).options.isEmpty }) {
        throw QueryError(.invalidKey, "A sub-query cannot be ordered by the key \(key.path.quoted).")
      }
      query.shape.projection = Projection()
      query.shape.asksForCount = false
      query.restriction = nil
    }
  }

  /// The query for the number of matches and no objects. It needs the `count` permission instead of `find`.
  package var countAlone: ObjectQuery { withCount().limit(0) }

  /// Adds a condition to those that the query already has: `query.where(Field("score") > 1000)`.
  public func `where`(_ condition: Condition) -> ObjectQuery {
    changing { query throws(QueryError) in
      guard condition.openDepth == nil else { throw Condition.outerModelFault }
      query.condition = self.condition == .always ? condition : self.condition && condition
    }
  }

  /// Adds sort keys after those that the query already has: `query.order(by: .descending("score"))`.
  /// A key that is named again with the same options is ignored.
  public func order(by keys: SortKey...) -> ObjectQuery { order(by: keys) }

  /// Adds sort keys from a list: `query.order(by: other.sortKeys)`.
  public func order(by keys: [SortKey]) -> ObjectQuery {
    changing { query throws(QueryError) in
      try requireNoCursor()
      var named = Set(query.shape.order.map { Ordering(path: $0.path, isDescending: false, options: $0.options) })
      for key in keys {
        if let fault = key.fault { throw fault }
        let path = try FieldPath(dotted: key.key.trimmed)
        // The REST API, and a format string's sub-query, could not tell such a key from an order's own signs.
        let startsWithSign = key.key.trimmed.utf8.first == UInt8(ascii: "-")
        let hasComma = key.key.utf8.contains(UInt8(ascii: ","))
        guard !startsWithSign, !hasComma else {
          throw QueryError(
            .invalidKey, "A sort key cannot start with '-' or hold a comma, as \(key.key.quoted) does.")
        }
        if named.insert(Ordering(path: path, isDescending: false, options: key.options)).inserted {
          query.shape.order.append(
            Ordering(path: path, isDescending: key.isDescending, options: key.options, passesPointer: key.passesPointer)
          )
        }
      }
    }
  }

  /// Drops the sort keys, so that others can take their place: `query.unordered().order(by: .ascending("name"))`.
  public func unordered() -> ObjectQuery {
    changing { query throws(QueryError) in
      try requireNoCursor()
      query.shape.order = []
    }
  }

  private func requireNoCursor() throws(QueryError) {
    guard shape.page.cursor != nil else { return }
    throw QueryError(.invalidCursor, "A cursor is a place in an order, so give the order before after(_:).")
  }

  /// Leaves out the first `count` results: `query.skip(20)`.
  public func skip(_ count: Int) -> ObjectQuery {
    changing { query throws(QueryError) in query.shape.page.skip = try Self.checked(count, "skip") }
  }

  /// Gives at most `count` results: `query.limit(10)`. Without a limit, a query gives them all.
  public func limit(_ count: Int) -> ObjectQuery {
    changing { query throws(QueryError) in query.shape.page.limit = try Self.checked(count, "limit") }
  }

  /// Gives at most one result: `query.order(by: .descending("score")).first()`.
  public func first() -> ObjectQuery { limit(min(1, limitCount ?? 1)) }

  /// Gives only the object with this id, if it passes the condition: `ObjectQuery("Player").get("p1")`.
  public func get(_ objectId: String) -> ObjectQuery {
    self.where(Condition { .compare(.objectId, .equal, .string(objectId)) }).first()
  }

  /// Also counts all matches, whatever the skip and limit. `query.withCount().limit(0)` asks for the count alone.
  public func withCount() -> ObjectQuery { changing { $0.shape.asksForCount = true } }

  /// Returns only these keys, besides `objectId`, `createdAt`, `updatedAt` and `ACL`: `query.select("name", "score")`.
  /// A dotted key narrows an object, or includes and narrows what a pointer leads to.
  public func select(_ keys: String...) -> ObjectQuery { select(keys) }

  /// Returns only the keys in a list: `query.select(["name", "score"])`.
  public func select(_ keys: [String]) -> ObjectQuery {
    changing { query throws(QueryError) in
      query.shape.projection.selected = try Self.adding(keys, to: shape.projection.selected ?? [])
    }
  }

  /// Leaves these keys out, even if they are selected: `query.exclude("email")`.
  public func exclude(_ keys: String...) -> ObjectQuery { exclude(keys) }

  /// Leaves out the keys in a list: `query.exclude(["email", "phone"])`.
  public func exclude(_ keys: [String]) -> ObjectQuery {
    changing { query throws(QueryError) in
      query.shape.projection.excluded = try Self.adding(keys, to: shape.projection.excluded)
      // Excluding `team.city` follows the pointer `team`.
      let followed = query.shape.projection.excluded.map { FieldPath($0.keys.dropLast()) }
      try shape.projection.requireNarrowed(followed)
    }
  }

  /// Replaces the pointers at these paths by their objects: `query.include("team", "team.coach")`.
  /// `*` stands for every top-level pointer.
  /// A pointer to an object that is gone, or that the viewer may not read, is removed.
  public func include(_ paths: String...) -> ObjectQuery { include(paths) }

  /// Includes the paths in a list: `query.include(["team", "owner"])`.
  public func include(_ paths: [String]) -> ObjectQuery {
    changing { query throws(QueryError) in
      query.shape.projection.included = try Self.adding(paths, to: shape.projection.included)
      try shape.projection.requireNarrowed(query.shape.projection.included)
    }
  }

  /// The objects that any of the queries gives: `ObjectQuery.any([winners, rookies])`.
  /// They must be of one class, and carry no order, paging or projection.
  public static func any(_ queries: [ObjectQuery]) -> ObjectQuery {
    ObjectQuery(queries.first?.className ?? "").changing { union throws(QueryError) in
      if let fault = queries.lazy.compactMap(\.fault).first { throw fault }
      guard !queries.isEmpty, queries.allSatisfy({ $0.name == union.name }) else {
        throw QueryError(.invalidUnion, "An OR of queries needs at least one, and all of one class.")
      }
      if let shaped = queries.firstIndex(where: \.shapesResults) {
        let advice = "put them on the combined query"
        throw QueryError(.invalidUnion, "Branch \(shaped + 1) of the OR has an order, paging or projection; \(advice).")
      }
      union.condition = .any(queries.map(\.condition))
    }
  }

  /// A copy with a change made. If the change throws, the copy keeps the first error, to throw when it is used.
  package func changing(_ change: (inout ObjectQuery) throws(QueryError) -> Void) -> ObjectQuery {
    var query = self
    do { try change(&query) } catch { query.ownFault = ownFault ?? error }
    return query
  }

  private static func checked(_ count: Int, _ name: String) throws(QueryError) -> Int {
    guard count >= 0 else { throw QueryError(.invalidPaging, "The \(name) must be a whole number, 0 or more.") }
    return count
  }

  private static func adding(_ keys: [String], to paths: [FieldPath]) throws(QueryError) -> [FieldPath] {
    let added = try keys.map { key throws(QueryError) in try FieldPath(dotted: key.trimmed) }
    if added.contains(where: { $0.keys.count > QueryLimits().nesting }) { throw QueryLimits().tooDeep(at: .unknown) }
    return (paths + added).uniqued()
  }
}
