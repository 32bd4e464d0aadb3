import WhereforeCore

/// Counts the brackets outside strings, in text that need not be JSON: `{"a":["}"` leaves two open.
struct BracketCount: Equatable {
  private(set) var open = 0
  private(set) var isInString = false
  /// Whether nothing but white space has come since the outermost bracket closed.
  private(set) var hasJustClosed = false
  private var isEscaped = false

  mutating func add(_ byte: UInt8) {
    if !byte.isJSONSpace { hasJustClosed = false }
    if isEscaped {
      isEscaped = false
    } else if isInString {
      isInString = byte != "\""
      isEscaped = byte == "\\"
    } else if byte == "\"" {
      isInString = true
    } else if byte.isOpeningBracket {
      open += 1
    } else if byte.isClosingBracket {
      open -= 1
      hasJustClosed = open == 0
    }
  }

  /// The length of the malformed element that starts the rest of an array, or of all the text if it ends first.
  ///
  /// Nil if a row could be lost with it: a quote is missing, or something stands before its bracket.
  static func lengthOfElement(startingAt text: Bytes) -> Int? {
    var brackets = BracketCount()
    var followsString = false
    for (offset, byte) in text.enumerated() {
      if brackets.open == 0, !brackets.isInString {
        if brackets.hasJustClosed || byte == "," || byte.isClosingBracket { return offset }
        if byte.isOpeningBracket, offset > 0 { return nil }
      }
      if followsString, !byte.isJSONSpace, !",:}])".utf8.contains(byte) { return nil }
      let wasInString = brackets.isInString
      brackets.add(byte)
      followsString = wasInString && !brackets.isInString || followsString && byte.isJSONSpace
    }
    return text.count
  }
}
