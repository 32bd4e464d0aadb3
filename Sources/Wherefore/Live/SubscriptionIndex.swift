/// Many live queries, filed so that one object finds those that it matches without being tried on them all.
///
///     var index = SubscriptionIndex<Int>()
///     try index.insert(Player.where { $0.score > 1000 }, id: 7, as: .user("u1"))
///     try index.matches(["objectId": "p1", "score": 1337], className: "Player")  // [7]
///
/// It is a value, like a dictionary: any number of threads may read one index at once, and a change needs it alone.
public struct SubscriptionIndex<ID: Hashable> {
  /// Is told of a subscription that gave no answer for an object, as when its pattern runs out of its limit.
  ///
  ///     try index.matches(player, className: "Player") { id, error in broken[id] = error }
  public typealias FailureHandler = (ID, QueryError) throws -> Void

  fileprivate struct Subscription {
    let id: ID
    /// How many were inserted before it.
    let turn: Int64
    /// Nil if the screen settles every object.
    let whole: WholeQuery?
  }

  private let context: SubscriptionContext
  private var screens: ScreenIndex
  /// Each has the number of its screen.
  private var subscriptions = Slots<Subscription>()
  private var numbers: [ID: Int] = [:]
  private var turns: Int64 = 0

  /// Creates an index that refuses the queries which read other objects: `SubscriptionIndex<Int>()`.
  public init(options: CompileOptions = CompileOptions()) { self.init(SubscriptionContext(options: options)) }

  /// Creates an index whose sub-queries, pointers, Relations and roles are answered from a source.
  ///
  ///     var index = SubscriptionIndex<Int>(on: ["Team": teams])
  ///
  /// The source is asked while an object is matched, by one thread at a time, so answers follow what it then holds.
  public init(on source: some ObjectSource, options: CompileOptions = CompileOptions()) {
    let isConstant = type(of: source) == [String: [QueryObject]].self
    self.init(SubscriptionContext(options: options, source: ObjectRows(source), isConstant: isConstant))
  }

  package init(_ context: SubscriptionContext) {
    self.context = context
    screens = ScreenIndex(limits: context.options.limits, readsPlainJSON: context.options.readsPlainJSON)
  }

  /// The number of subscriptions: 1 after one `insert`.
  public var count: Int { numbers.count }

  /// Whether a subscription has this id: `index.contains(id: 7)`.
  public func contains(id: ID) -> Bool { numbers[id] != nil }

  /// Adds a subscription, in the place of any that has its id. If it throws, the index stays as it was.
  ///
  ///     try index.insert(query.restricted(by: policy), id: 7, as: .user("u1"))
  ///
  /// The query's class and condition count, and what the viewer may read. Its order, page and projection do not.
  public mutating func insert(_ query: some QueryRepresentable, id: ID, as viewer: Viewer) throws {
    try insert(try context.prepare(query, as: viewer), id: id)
  }

  package mutating func insert(_ prepared: PreparedSubscription, id: ID) throws {
    let number = try screens.insert(prepared.screen, executor: prepared.executor)
    subscriptions.insert(Subscription(id: id, turn: turns, whole: prepared.whole))
    remove(id: id)
    numbers[id] = number
    turns += 1
  }

  /// Removes a subscription, and tells whether there was one: `index.remove(id: 7)`.
  @discardableResult
  public mutating func remove(id: ID) -> Bool {
    guard let number = numbers.removeValue(forKey: id) else { return false }
    screens.remove(number)
    subscriptions.remove(number)
    return true
  }

  /// The ids of the subscriptions that an object matches, in the order in which they were inserted.
  ///
  ///     try index.matches(player, className: "Player")  // [7, 12]
  ///
  /// If one subscription fails on the object, this throws its error, unless `onFailure` takes it.
  public func matches(_ object: QueryObject, className: String, onFailure: FailureHandler? = nil) throws -> [ID] {
    var round = MatchRound(context)
    var failures: [Int: QueryError] = [:]
    let matches = try numbers(matching: object, className: className, in: &round, failures: &failures)
    try report(failures, to: onFailure)
    return inOrder(matches).map(\.subscription.id)
  }

  /// What a change to an object means for each subscription that it concerns, in the order of their insertion.
  ///
  ///     for event in try index.events(old: before, new: after, className: "Player") { send(event.kind, to: event.id) }
  ///
  /// `old` is nil for an object that was created, and `new` for one that was deleted. Failures are as for
  /// ``matches(_:className:onFailure:)``.
  public func events(old: QueryObject?, new: QueryObject?, className: String, onFailure: FailureHandler? = nil) throws
    -> [SubscriptionEvent<ID>]
  {
    var round = MatchRound(context)
    var failures: [Int: QueryError] = [:]
    let before = Set(
      try old.map { try numbers(matching: $0, className: className, in: &round, failures: &failures) } ?? [])
    let after = Set(
      try new.map { try numbers(matching: $0, className: className, in: &round, failures: &failures) } ?? [])
    try report(failures, to: onFailure)
    return inOrder(before.union(after).subtracting(failures.keys)).map { number, subscription in
      let kind: SubscriptionEvent<ID>.Kind =
        switch (before.contains(number), after.contains(number)) {
        case (true, true): .update
        case (true, false): new == nil ? .delete : .leave
        case (false, _): old == nil ? .create : .enter
        }
      return SubscriptionEvent(id: subscription.id, kind: kind)
    }
  }

  private func numbers(
    matching object: QueryObject, className: String, in round: inout MatchRound, failures: inout [Int: QueryError]
  ) throws -> [Int] {
    var matches: [Int] = []
    for (number, verdict) in try screens.verdicts(for: object, className: className) {
      guard case .undecided(let fault) = verdict else {
        matches.append(number)
        continue
      }
      guard let whole = subscriptions[number]?.whole else {
        failures[number] = fault
        continue
      }
      do {
        if try whole.matches(object, in: &round) { matches.append(number) }
      } catch let error as QueryError {
        failures[number] = error
      }
    }
    return matches
  }

  private func inOrder(_ numbers: some Sequence<Int>) -> [(number: Int, subscription: Subscription)] {
    let turns = numbers.map { (turn: subscriptions[$0]?.turn ?? 0, number: $0) }
    return turns.sorted { $0.turn < $1.turn }.compactMap { _, number in subscriptions[number].map { (number, $0) } }
  }

  private func report(_ failures: [Int: QueryError], to handler: FailureHandler?) throws {
    guard !failures.isEmpty else { return }
    for (number, subscription) in inOrder(failures.keys) {
      guard let error = failures[number] else { continue }
      guard let handler else { throw error.adding("It is in the subscription \(subscription.id).") }
      try handler(subscription.id, error)
    }
  }
}

extension SubscriptionIndex: Sendable where ID: Sendable {}
extension SubscriptionIndex.Subscription: Sendable where ID: Sendable {}
