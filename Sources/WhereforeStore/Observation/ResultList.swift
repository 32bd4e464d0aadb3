import Wherefore

/// The results that an observer has in hand. Each change to them gives the patch that a reader needs to follow it.
struct ResultList {
  /// Some results that were taken out, to be put back where they now belong if they still do.
  struct Gaps {
    /// Ascending.
    let offsets: [Int]

    /// The offset of the result that has `rank` others before it, of those that stay.
    func offset(ofStaying rank: Int) -> Int { rank + offsets.indices.countOfPrefix { offsets[$0] - $0 <= rank } }
  }

  /// An object, and how many of the results that stay come before it.
  struct Arrival {
    let object: QueryObject
    let rank: Int
  }

  private(set) var ids: [ExactString] = []
  private var objects: [QueryObject] = []

  func gaps(for wanted: [ExactString]) -> Gaps {
    if let only = wanted.only { return Gaps(offsets: ids.firstIndex(of: only).map { [$0] } ?? []) }
    var set = SmallSet<ExactString>()
    for id in wanted { set.insert(id) }
    return Gaps(offsets: ids.indices.filter { set.contains(ids[$0]) })
  }

  mutating func replaceAll(with results: [QueryObject]) -> Patch<QueryObject> {
    replace(Gaps(offsets: Array(ids.indices)), with: results.map { Arrival(object: $0, rank: 0) }, limit: .max)
  }

  /// Takes some results out and puts others in, in their order. What is then past the limit goes.
  mutating func replace(_ gaps: Gaps, with arrivals: [Arrival], limit: Int) -> Patch<QueryObject> {
    var patch = Patch<QueryObject>()
    var unclaimed: [ExactString: (offset: Int, rank: Int)] = [:]
    for (index, offset) in gaps.offsets.enumerated() { unclaimed[ids[offset]] = (offset, offset - index) }
    var sameRank: [ResultDifference.Move] = []
    var arrived = 0
    for arrival in arrivals where arrival.rank + arrived < limit {
      let offset = arrival.rank + arrived
      arrived += 1
      guard let old = unclaimed.removeValue(forKey: arrival.object.id) else {
        patch.difference.insertions.append(offset)
        patch.inserted.append(arrival.object)
        continue
      }
      if objects[old.offset] != arrival.object {
        patch.difference.updates.append(offset)
        patch.updated.append(arrival.object)
        patch.departed.append(objects[old.offset])
      }
      let move = ResultDifference.Move(from: old.offset, to: offset)
      if old.rank == arrival.rank { sameRank.append(move) } else { patch.difference.moves.append(move) }
    }
    patch.difference.moves = (patch.difference.moves + Self.needed(among: sameRank)).inOrder { $0.to < $1.to }
    let staying = ids.count - gaps.offsets.count
    let pushedOut = (min(limit - arrived, staying)..<staying).map(gaps.offset(ofStaying:))
    patch.difference.removals = (unclaimed.values.map(\.offset) + pushedOut).inOrder()
    patch.departed += patch.difference.removals.map { objects[$0] }
    patch.apply(to: &objects)
    patch.map { $0.map(\.id) }.apply(to: &ids)
    return patch
  }

  /// The fewest of these moves that put all in order: those outside a longest run whose sources ascend.
  private static func needed(among moves: [ResultDifference.Move]) -> [ResultDifference.Move] {
    // For each length, the run that ends lowest, by its last move. Each move knows the one before it.
    var ends: [Int] = []
    var previous: [Int?] = []
    for (index, move) in moves.enumerated() {
      let length = ends.countOfPrefix { moves[$0].from < move.from }
      previous.append(length > 0 ? ends[length - 1] : nil)
      if length == ends.count { ends.append(index) } else { ends[length] = index }
    }
    guard let last = ends.last, ends.count < moves.count else { return [] }
    let inOrder = Set(sequence(first: last) { previous[$0] })
    return moves.indices.filter { !inOrder.contains($0) }.map { moves[$0] }
  }
}

extension QueryObject {
  /// Every stored object has an id, and no projection leaves it out.
  var id: ExactString { ExactString(objectId ?? "") }
}
