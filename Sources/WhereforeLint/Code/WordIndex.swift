import Wherefore

/// Finds the tokens that spell a word. Unlike a dictionary it makes no string or array for each, which would take
/// longer than reading the file did.
struct WordIndex {
  private let code: Code
  /// The first token in each bucket, and for each token the next in its bucket.
  private var first: [Int?]
  private var next: [Int?]

  init(_ code: Code) {
    self.code = code
    first = Array(repeating: nil, count: code.tokens.count / 4 + 1)
    next = Array(repeating: nil, count: code.tokens.count)
    for index in code.tokens.indices.reversed() where code.isWord(at: index) {
      let bucket = bucket(of: code.bytes(index))
      next[index] = first[bucket]
      first[bucket] = index
    }
  }

  /// The indices of those tokens, in order.
  func places(of word: String) -> [Int] {
    word.withBytes { spelled in
      guard let start = first[bucket(of: spelled)] else { return [] }
      return sequence(first: start) { next[$0] }.filter { code.bytes($0).equals(spelled) }
    }
  }

  private func bucket(of word: Bytes) -> Int { Int(word.stableHash % UInt64(first.count)) }
}
