import Wherefore

/// A query's results at one moment, and how they differ from the last that were given.
///
///     for try await update in store.observe(top, as: .user("u1")) { show(update.results, update.difference) }
public struct ResultUpdate<Item> {
  /// What running the query would give: `update.results.first?.name`.
  public let results: [Item]

  /// The number of matches whatever the skip and limit, if the query asks for it with `withCount()`.
  public let count: Int?

  /// What turns the last results into these: `update.difference.insertions`. At first, every result is an insertion.
  public let difference: ResultDifference
}

extension ResultUpdate: Sendable where Item: Sendable {}

/// A query's results, at once and again after each commit that changes them. Each loop over it observes by itself.
///
///     let updates: ResultUpdates<Player> = store.observe(top, as: .user("u1"))
///
/// A reader that is slow gets the latest results, and skips those between. The sequence ends when the task is
/// cancelled, and throws what running the query would.
public struct ResultUpdates<Item>: AsyncSequence, Sendable {
  let start: @Sendable () throws -> Observer
  let decode: @Sendable ([QueryObject]) throws -> [Item]

  /// Starts a loop, as `for try await` does. The query first runs when the iterator is asked for an update.
  public func makeAsyncIterator() -> Iterator { Iterator(source: self) }

  /// Gives the updates of one loop: `try await iterator.next()?.results`. Letting go of it ends the observation.
  public struct Iterator: AsyncIteratorProtocol {
    /// Nil once the sequence has ended.
    fileprivate var source: ResultUpdates?
    private(set) var observer: Observer?
    private var results: [Item] = []

    fileprivate init(source: ResultUpdates) { self.source = source }

    /// The next update, or nil if the task is cancelled: `while let update = try await iterator.next() { … }`.
    public mutating func next() async throws -> ResultUpdate<Item>? {
      // They are put back only if all goes well.
      guard let source = source.take() else { return nil }
      let running = try observer.take() ?? source.start()
      guard let step = try await running.next() else { return nil }
      try step.patch.map(source.decode).apply(to: &results)
      self.source = source
      observer = running
      return ResultUpdate(results: results, count: step.count, difference: step.patch.difference)
    }
  }
}

/// The number of a query's matches, at once and again after each commit that changes it.
///
///     for try await unread in store.observeCount(Message.where { !$0.isRead }, as: .user("u1")) { badge = unread }
public struct CountUpdates: AsyncSequence, Sendable {
  let updates: ResultUpdates<QueryObject>

  /// Starts a loop, as `for try await` does.
  public func makeAsyncIterator() -> Iterator { Iterator(updates: updates.makeAsyncIterator()) }

  /// Gives the counts of one loop: `try await iterator.next()`. Letting go of it ends the observation.
  public struct Iterator: AsyncIteratorProtocol {
    var updates: ResultUpdates<QueryObject>.Iterator

    /// The next count, or nil if the task is cancelled: `while let count = try await iterator.next() { … }`.
    public mutating func next() async throws -> Int? { try await updates.next()?.count }
  }
}
