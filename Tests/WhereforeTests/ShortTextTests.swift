import Testing
import Wherefore

/// Text of up to 15 bytes is read and written by the word, and longer text by the byte. Both must give the same.
@Suite struct ShortTextTests {
  private static let letters = "abcdefghijklmnopqrst"

  /// The same text, held on the heap however short it is.
  private func onHeap(_ text: String) -> String {
    var copy = ""
    copy.reserveCapacity(100)
    copy.unicodeScalars.append(contentsOf: text.unicodeScalars)
    return copy
  }

  @Test(arguments: 0...20) func aKeyIsFoundHoweverItIsHeld(length: Int) {
    for key in [String(Self.letters.prefix(length)), "é" + Self.letters.prefix(length)] {
      #expect(QueryObject([(key, 1)])[onHeap(key)] == 1)
      #expect(QueryObject([(onHeap(key), 1)])[key] == 1)
      #expect(QueryObject([(key, 1)])[key + "\0"] == nil)
    }
  }

  @Test(arguments: 0...20) func aStringIsReadWhole(length: Int) throws {
    for text in [String(Self.letters.prefix(length)), Self.letters.prefix(length) + "é"] {
      #expect(try Condition(parsing: "a == '\(text)'").parseWhere() == #"{"a":"\#(text)"}"#)
    }
  }

  @Test(arguments: [("\"", #"\""#), ("\\", #"\\"#), ("\0", #"\u0000"#), ("\u{1F}", #"\u001f"#), ("é", "é"), (" ", " ")])
  func aCharacterIsEscapedAtAnyPlace(character: String, escaped: String) {
    for length in 0...17 {
      for place in 0...length {
        let (before, after) = (Self.letters.prefix(place), Self.letters.prefix(length - place))
        #expect(QueryValue.string(before + character + after).json == "\"\(before)\(escaped)\(after)\"")
      }
    }
  }

  @Test(arguments: [1, 7, 8, 9, 16, 17, 100]) func jsonGoesOnAfterADeepPart(depth: Int) {
    var value = QueryValue.integer(.min)
    for _ in 0..<depth { value = [0, ["a": value, "b": true], 1] }
    let opening = String(repeating: #"[0,{"a":"#, count: depth)
    let closing = String(repeating: #","b":true},1]"#, count: depth)
    #expect(value.json == opening + "-9223372036854775808" + closing)
  }
}
