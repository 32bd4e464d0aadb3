/// What a client gives bit by bit: every match of a query, or its cached answer and then the server's.
///
///     for try await player in client.all(Player.all()) { print(player.name) }
///
/// Nothing is fetched until it is asked for, and each loop runs the query anew. A cancelled task gets a
/// `CancellationError`, and never an early end.
public struct FetchSequence<Element>: AsyncSequence, Sendable {
  /// Gives the next few elements, or nil at the end.
  typealias Batches = () async throws -> [Element]?

  /// One pass over the sequence: `var players = client.all(query).makeAsyncIterator()`.
  public struct AsyncIterator: AsyncIteratorProtocol {
    /// Nil after the end, or an error.
    fileprivate var batches: Batches?
    fileprivate var waiting: ArraySlice<Element> = []

    /// The next element, or nil at the end: `while let player = try await players.next() { … }`.
    public mutating func next() async throws -> Element? {
      do {
        while let batches {
          try Task.checkCancellation()
          if let element = waiting.popFirst() { return element }
          guard let batch = try await batches() else { break }
          waiting = batch[...]
        }
      } catch {
        batches = nil
        throw error
      }
      batches = nil
      return nil
    }
  }

  private let start: @Sendable () -> Batches

  init(start: @escaping @Sendable () -> Batches) { self.start = start }

  /// Starts a pass, as `for try await` does: `client.all(query).makeAsyncIterator()`.
  public func makeAsyncIterator() -> AsyncIterator { AsyncIterator(batches: start()) }
}
