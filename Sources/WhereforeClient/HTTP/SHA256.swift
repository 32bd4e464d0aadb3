import Wherefore

/// SHA-256, as FIPS 180-4 defines it. Foundation has no digest, and CryptoKit is not on Linux.
///
///     SHA256.hexDigest(of: "abc".utf8)   // BA7816BF…
enum SHA256 {
  private static let primes = (2...311).filter { number in (2..<number).allSatisfy { !number.isMultiple(of: $0) } }
  private static let initialState = primes.prefix(8).map { fraction(ofRoot: 2, of: $0) }
  private static let roundConstants = primes.map { fraction(ofRoot: 3, of: $0) }

  static func hexDigest(of bytes: some Collection<UInt8>) -> String {
    var message = Array(bytes) + [0x80]
    while message.count % 64 != 56 { message.append(0) }
    message += withUnsafeBytes(of: (UInt64(bytes.count) * 8).bigEndian, Array.init)
    var state = initialState
    for start in stride(from: 0, to: message.count, by: 64) {
      state = zip(state, compressed(message[start..<start + 64], from: state)).map(&+)
    }
    return state.map { $0.padded(to: 8, radix: 16) }.joined()
  }

  private static func compressed(_ block: ArraySlice<UInt8>, from state: [UInt32]) -> [UInt32] {
    var words = stride(from: block.startIndex, to: block.endIndex, by: 4).map { start in
      block[start..<start + 4].reduce(UInt32(0)) { $0 << 8 | UInt32($1) }
    }
    for index in 16..<64 {
      let early = words[index - 15]
      let late = words[index - 2]
      let earlyMixed = early.rotated(7) ^ early.rotated(18) ^ early >> 3
      let lateMixed = late.rotated(17) ^ late.rotated(19) ^ late >> 10
      words.append(words[index - 16] &+ earlyMixed &+ words[index - 7] &+ lateMixed)
    }
    var registers = state
    for (word, constant) in zip(words, roundConstants) {
      let (a, b, c) = (registers[0], registers[1], registers[2])
      let (e, f, g) = (registers[4], registers[5], registers[6])
      let choice = (e & f) ^ (~e & g)
      let majority = (a & b) ^ (a & c) ^ (b & c)
      let mixedE = e.rotated(6) ^ e.rotated(11) ^ e.rotated(25)
      let mixedA = a.rotated(2) ^ a.rotated(13) ^ a.rotated(22)
      let carried = registers.removeLast() &+ mixedE &+ choice &+ constant &+ word
      registers[3] &+= carried
      registers.insert(carried &+ mixedA &+ majority, at: 0)
    }
    return registers
  }

  /// The first 32 bits after the point of a square or cube root, found by Newton's method.
  private static func fraction(ofRoot degree: Int, of number: Int) -> UInt32 {
    var root = Double(number)
    for _ in 0..<40 {
      let lowerPower = degree == 2 ? root : root * root
      root -= (root - Double(number) / lowerPower) / Double(degree)
    }
    return UInt32((root - root.rounded(.down)) * 0x1p32)
  }
}

extension UInt32 {
  fileprivate func rotated(_ count: UInt32) -> UInt32 { self >> count | self << (32 - count) }
}
