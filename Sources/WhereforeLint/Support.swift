extension Sequence<UInt8> {
  /// The FNV-1a hash, which unlike `hashValue` is quick on short text and the same in every run.
  var stableHash: UInt64 { reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }
}

extension Array {
  /// The number of elements at the start that pass a test, where none after them does.
  func partitionPoint(_ passes: (Element) -> Bool) -> Int {
    var low = 0
    var high = count
    while low < high {
      let middle = (low + high) / 2
      if passes(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
