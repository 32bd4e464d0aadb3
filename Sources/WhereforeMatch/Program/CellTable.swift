import WhereforeCore

/// A hash set of values in an arena, such as the list in `name IN {'Ann', 'Bo'}`, where `'Bo'` has position 1.
///
/// It is never changed once built.
struct CellTable {
  /// The position of one key and the high half of its hash. An empty bucket has the position -1.
  private struct Bucket {
    var tag: UInt32 = 0
    var position: Int32 = -1
  }

  let keys: UnsafeBufferPointer<Cell>
  private let buckets: UnsafeBufferPointer<Bucket>
  /// Unknown to whoever wrote the query, who could otherwise choose values that collide.
  private let seed = UInt64.random(in: .min ... .max)
  /// Saves hashing a whole array or object where none could be found.
  private let holdsContainers: Bool

  /// Of equal keys, the first counts.
  init(_ keys: UnsafeBufferPointer<Cell>, in arena: inout Arena) {
    // A power of two that leaves at least two thirds of the buckets empty.
    let capacity = 1 << (Int.bitWidth - (3 * keys.count + 7).leadingZeroBitCount)
    let room = arena.allocate(Bucket.self, count: capacity)
    room.initialize(repeating: Bucket())
    self.keys = keys
    self.buckets = UnsafeBufferPointer(room)
    self.holdsContainers = keys.contains(where: \.isContainer)
    for (position, key) in keys.enumerated() {
      let hash = key.hash(seed: seed)
      let index = bucket(for: key, hash: hash)
      if room[index].position < 0 { room[index] = Bucket(tag: Self.tag(hash), position: Int32(clamping: position)) }
    }
  }

  @inline(__always) func position(of key: Cell) -> Int? {
    guard holdsContainers || !key.isContainer else { return nil }
    let position = buckets[bucket(for: key, hash: key.hash(seed: seed))].position
    return position < 0 ? nil : Int(position)
  }

  @inline(__always) func contains(_ key: Cell) -> Bool { position(of: key) != nil }

  /// The bucket that holds a key, or else the empty one where it belongs.
  @inline(__always) private func bucket(for key: Cell, hash: UInt64) -> Int {
    var index = Int(truncatingIfNeeded: hash)
    while true {
      index &= buckets.count &- 1
      let bucket = buckets[index]
      if bucket.position < 0 { return index }
      if bucket.tag == Self.tag(hash) && keys[Int(bucket.position)].equals(key) { return index }
      index &+= 1
    }
  }

  private static func tag(_ hash: UInt64) -> UInt32 { UInt32(truncatingIfNeeded: hash >> 32) }
}
