import Wherefore

/// How one list of results became the next, by offsets, as the batch updates of a table view take them.
///
/// From `[a, b, c]` to `[c, a, d]`, the removals are `[1]`, the insertions `[2]`, and one move goes from 2 to 0.
///
/// To follow it, take out the removals and the sources of the moves. Put in the insertions and the moved objects, from
/// the lowest new offset up. Then replace the updates.
public struct ResultDifference: Hashable, Sendable {
  /// An object that is in both lists, but not in the same place among the others: `Move(from: 2, to: 0)`.
  public struct Move: Hashable, Sendable {
    /// Its offset in the old results, such as 2.
    public let from: Int

    /// Its offset in the new results, such as 0.
    public let to: Int

    /// Creates a move, as a test may: `Move(from: 2, to: 0)`.
    public init(from: Int, to: Int) {
      self.from = from
      self.to = to
    }
  }

  /// The offsets in the old results of the objects that are gone, ascending: `[1]`.
  public internal(set) var removals: [Int] = []

  /// The offsets in the new results of the objects that are new, ascending: `[2]`.
  public internal(set) var insertions: [Int] = []

  /// The objects that moved, by their new offsets: `[Move(from: 2, to: 0)]`. One that others only pushed along is not here.
  public internal(set) var moves: [Move] = []

  /// The offsets in the new results of the objects whose values changed, whether they moved or not, ascending: `[0]`.
  public internal(set) var updates: [Int] = []

  /// Whether the two lists are the same, as when only a query's count changed: `update.difference.isEmpty`.
  public var isEmpty: Bool { removals.isEmpty && insertions.isEmpty && moves.isEmpty && updates.isEmpty }
}

/// A difference with the new values that it needs, such as the one player that an edit updated.
struct Patch<Element> {
  var difference = ResultDifference()
  /// One for each of the insertions.
  var inserted: [Element] = []
  /// One for each of the updates.
  var updated: [Element] = []
  /// What the removals and the updates take the place of.
  var departed: [QueryObject] = []

  func map<Other>(_ transform: ([Element]) throws -> [Other]) rethrows -> Patch<Other> {
    Patch<Other>(difference: difference, inserted: try transform(inserted), updated: try transform(updated))
  }

  func apply(to list: inout [Element]) {
    let departures = (difference.removals + difference.moves.map(\.from)).inOrder()
    let moved = difference.moves.map { ($0.to, list[$0.from]) }
    let arrivals = (zip(difference.insertions, inserted) + moved).inOrder { $0.0 < $1.0 }
    // Shifting the rest along is quickest for a few, and would take quadratic time for many.
    if departures.count + arrivals.count <= 16 {
      for offset in departures.reversed() { list.remove(at: offset) }
      for (offset, element) in arrivals { list.insert(element, at: offset) }
    } else {
      list = Self.rebuilding(list, without: Set(departures), with: arrivals)
    }
    for (offset, element) in zip(difference.updates, updated) { list[offset] = element }
  }

  private static func rebuilding(_ list: [Element], without departures: Set<Int>, with arrivals: [(Int, Element)])
    -> [Element]
  {
    var rebuilt: [Element] = []
    rebuilt.reserveCapacity(list.count - departures.count + arrivals.count)
    var waiting = arrivals[...]
    for offset in list.indices where !departures.contains(offset) {
      while waiting.first?.0 == rebuilt.count { rebuilt.append(waiting.removeFirst().1) }
      rebuilt.append(list[offset])
    }
    return rebuilt + waiting.map(\.1)
  }
}

extension Patch: Sendable where Element: Sendable {}
