/// Where a clause was written: bytes 11 to 17 for `b == 2` in `a == 1 AND b == 2`.
///
/// All origins are equal, so that two trees are equal wherever they were written.
package struct Origin: Hashable, Sendable {
  /// The origin of a clause that was built in code, and so has no text.
  package static var unknown: Origin { Origin(source: nil, range: 0..<0) }

  /// A clause of a row rule or a class permission, which may name keys that whoever asks is not to know of.
  package static let hidden = Origin(source: nil, range: 0..<0, isHidden: true)

  /// The origin of `Field("tags").contains("sf")`. That means `tags == 'sf'`, and also shows that `tags` is an array.
  package static let searchOfArray = Origin(source: nil, range: 0..<0, expectsArray: true)

  package let source: SourceText?
  /// In bytes.
  package let range: Range<Int>
  package var isHidden = false
  /// Whether the clause was written for an array. It helps a back end that must guess, and changes no meaning.
  package var expectsArray = false

  package static func == (left: Self, right: Self) -> Bool { true }
  package func hash(into hasher: inout Hasher) {}
}
