import WhereforeCore

// Moving through JSON that is known to be valid, and is padded.
extension UnsafePointer<UInt8> {
  /// Moves to the next key or value, or past the closing bracket, in which case it gives false.
  @inline(__always) mutating func advanceToItem() -> Bool {
    if self[0] == "," || self[0] == ":" { self += 1 }
    while _slowPath(self[0].isSpaceOrControl || self[0] == "," || self[0] == ":") { self += 1 }
    guard self[0].isClosingBracket else { return true }
    self += 1
    return false
  }

  /// The quote that closes a string, from a place in it that no escape covers.
  @inline(__always) var closingQuote: Self {
    var quote = nextQuote
    while _slowPath(quote[-1] == "\\") {
      var backslashes = 1
      while quote[-1 &- backslashes] == "\\" { backslashes &+= 1 }
      if backslashes.isMultiple(of: 2) { break }
      quote = (quote + 1).nextQuote
    }
    return quote
  }

  /// Whether the first key of the object that opens here may start with `$`, as in `{"$numberLong":"5"}`.
  @inline(__always) var mayOpenWrapper: Bool {
    var quote = self + 1
    while quote[0].isSpaceOrControl { quote += 1 }
    return quote[0] == "\"" && (quote[1] == "$" || quote[1] == "\\")
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// Whether some valid JSON may have a string of letters and underscores: as it is, or with an escape for one of them.
  func mayHold(string word: StaticString) -> Bool {
    func occurs(_ piece: Bytes, before isNext: (UInt8) -> Bool) -> Bool {
      var rest = self
      while let offset = rest.offset(of: piece) {
        rest = rest.part(offset + piece.count..<rest.count)
        if rest.first.map(isNext) == true { return true }
      }
      return false
    }
    return occurs(Bytes(literal: word)) { $0 == "\"" }
      || occurs(Bytes(literal: "\\u00")) { (UInt8(ascii: "4")...UInt8(ascii: "7")).contains($0) }
  }
}
