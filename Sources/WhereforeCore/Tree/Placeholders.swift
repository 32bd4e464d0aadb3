/// What takes the place of the arguments when a format such as `%K > %d` is checked without being run.
///
/// A placeholder is an ordinary string or key to every pass, so each target judges the clause's form as usual. Only the
/// source checker fills this set, so no value of a user's is ever taken for one.
package struct Placeholders: Sendable {
  package static var none: Placeholders { Placeholders(values: nil) }
  /// A name that every target takes for a key.
  private static let keyMark = "whereforePlaceholder"

  /// Nil outside the source checker.
  private let values: Set<QueryValue>?

  package init(values: Set<QueryValue>?) { self.values = values }

  /// The stand-in for the value argument with this number.
  package static func value(_ number: Int) -> QueryValue { .string("\u{FFFC}\(number)") }

  /// The stand-in for the `%K` argument with this number.
  package static func key(_ number: Int) -> String { keyMark + String(number) }

  package func contains(_ value: QueryValue) -> Bool { values?.contains(value) == true }
  package func contains(key: ExactString) -> Bool { values != nil && key.text.utf8.starts(with: Self.keyMark.utf8) }

  /// The message with each stand-in key, such as `whereforePlaceholder1`, shown as the `%K` that it came from.
  package static func hidingKeys(in message: String) -> String {
    var rest = message.utf8[...]
    var shown: [UInt8] = []
    while let byte = rest.first {
      if rest.starts(with: keyMark.utf8) {
        shown += "%K".utf8
        rest = rest.dropFirst(keyMark.utf8.count).drop(while: \.isDigit)
      } else {
        shown.append(byte)
        rest = rest.dropFirst()
      }
    }
    return String(decoding: shown, as: UTF8.self)
  }
}
