import Foundation
import Wherefore

/// Text rules from Foundation's and the standard library's Unicode data, and regular expressions from ICU.
package enum NaiveText {
  static func fold(_ value: QueryValue, _ options: TextOptions) -> QueryValue {
    value.string.map { .string(fold($0, options)) } ?? value
  }

  package static func fold(_ text: String, _ options: TextOptions) -> String {
    var text = text
    if options.contains(.diacriticInsensitive) {
      let kept = text.decomposedStringWithCanonicalMapping.unicodeScalars.filter { !isDiacritic($0) }
      // Foundation loses this old Hangul vowel after a syllable.
      let vowel: Unicode.Scalar = "\u{11A7}"
      text = String(kept).parts(separatedBy: vowel).map(\.precomposedStringWithCanonicalMapping)
        .joined(separator: String(vowel))
    }
    return options.contains(.caseInsensitive) ? text.folding(options: .caseInsensitive, locale: nil) : text
  }

  private static func isDiacritic(_ scalar: Unicode.Scalar) -> Bool {
    guard [.nonspacingMark, .enclosingMark].contains(scalar.properties.generalCategory) else { return false }
    switch scalar.value {
    case ..<0x750, 0x870..<0x900, 0x1AB0..<0x1B00, 0x1DC0..<0x2100, 0x2DE0..<0x2E00, 0xA640..<0xA6A0: return true
    case 0xFB1E, 0xFE20..<0xFE30, 0x1_0EC0..<0x1_0F00, 0x1_E08F: return true
    default: return false
    }
  }

  private static func extendsACharacter(_ scalar: Unicode.Scalar) -> Bool {
    [.nonspacingMark, .spacingMark, .enclosingMark].contains(scalar.properties.generalCategory)
      || (0x1160..<0x1200).contains(scalar.value)
  }

  package static func isLike(_ text: String, _ pattern: String, _ options: TextOptions) -> Bool {
    typealias Folded = (scalar: Unicode.Scalar, startsCharacter: Bool)
    let diacritics = options.intersection(.diacriticInsensitive)
    let folded = fold(text, diacritics).unicodeScalars.flatMap { original -> [Folded] in
      let starts = diacritics.isEmpty || !extendsACharacter(original)
      return fold(String(original), options).unicodeScalars.enumerated().map { ($1, starts && $0 == 0) }
    }
    func matches(_ text: ArraySlice<Folded>, _ pattern: ArraySlice<Unicode.Scalar>) -> Bool {
      var rest = pattern
      var literal = String.UnicodeScalarView()
      while let next = rest.first, next != "*", next != "?" {
        rest.removeFirst()
        literal.append(next == "\\" ? rest.popFirst() ?? next : next)
      }
      let wanted = fold(String(literal), options).unicodeScalars
      guard text.map(\.scalar).starts(with: wanted) else { return false }
      let text = text.dropFirst(wanted.count)
      guard let wildcard = rest.popFirst() else { return text.isEmpty }
      if wildcard == "*" { return (0...text.count).contains { matches(text.dropFirst($0), rest) } }
      return text.first?.startsCharacter == true && matches(text.dropFirst().drop { !$0.startsCharacter }, rest)
    }
    return matches(folded[...], Array(pattern.unicodeScalars)[...])
  }

  package static func matches(_ text: String, _ pattern: String, _ options: TextOptions) throws -> Bool {
    let diacritics = options.intersection(.diacriticInsensitive)
    return try search(
      "\\A(?:\(fold(pattern, diacritics)))\\z", in: fold(text, diacritics),
      letters: options.contains(.caseInsensitive) ? "is" : "s")
  }

  static func finds(_ pattern: RegexPattern, in text: String) throws -> Bool {
    // ICU's classes are Unicode's, where those of `$regex` are ASCII's.
    guard
      text.allSatisfy(\.isASCII)
        || pattern.source.text.range(of: #"\\[wdsbWDSB]|\[:"#, options: .regularExpression) == nil
    else {
      throw NaiveEvaluator.Unsupported()
    }
    // ICU also differs on a stray \E, and on where the last line starts.
    let hasStrayEnd = pattern.source.text.contains(#"\E"#) && !pattern.source.text.contains(#"\Q"#)
    guard !hasStrayEnd, !pattern.options.contains(.multiline) || !text.isEmpty && text.utf8.last != 0x0A else {
      throw NaiveEvaluator.Unsupported()
    }
    // ICU folds case fully, so that ß is ss, where `$regex` does not.
    let expands = (text + pattern.source.text).unicodeScalars.contains {
      fold(String($0), .caseInsensitive).unicodeScalars.count > 1
    }
    guard !expands || !pattern.options.contains(.caseInsensitive) else { throw NaiveEvaluator.Unsupported() }
    return try search(pattern.source.text, in: text, letters: pattern.options.letters)
  }

  private static func search(_ pattern: String, in text: String, letters: String) throws -> Bool {
    guard let regex = try? NSRegularExpression(pattern: "(?d\(letters))" + pattern) else {
      throw NaiveEvaluator.Unsupported()
    }
    return regex.firstMatch(in: text, range: NSRange(location: 0, length: text.utf16.count)) != nil
  }
}
