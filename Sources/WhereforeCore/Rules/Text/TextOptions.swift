/// Differences to ignore when comparing strings: the `[c]` and `[d]` of a format string.
public struct TextOptions: OptionSet, Hashable, Sendable {
  /// The options as bits: 1 for `[c]`, and 2 for `[d]`.
  public let rawValue: UInt8

  /// Creates options from their bits: `TextOptions(rawValue: 3)` is `[cd]`.
  @inlinable public init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Unicode full case folding: é matches É, σ matches ς and Σ, and ß matches SS.
  @inlinable public static var caseInsensitive: TextOptions { TextOptions(rawValue: 1) }

  /// Ignores accents, and whether text is composed: é matches e. Kana voicing and Indic vowel signs still count.
  @inlinable public static var diacriticInsensitive: TextOptions { TextOptions(rawValue: 2) }
}

extension TextOptions {
  /// The options as a format string writes them between brackets: `cd`.
  package var letters: String { (contains(.caseInsensitive) ? "c" : "") + (contains(.diacriticInsensitive) ? "d" : "") }

  /// The options that some ``letters`` stand for.
  package init(letters: String) {
    self = []
    if letters.contains("c") { insert(.caseInsensitive) }
    if letters.contains("d") { insert(.diacriticInsensitive) }
  }

  /// Case folding that gives one scalar for each, as a regular expression's `i` does: ß does not match SS.
  package static var simplyCaseInsensitive: TextOptions { [.caseInsensitive, TextOptions(rawValue: 4)] }

  /// The version of Unicode by which text is folded.
  package static var unicodeVersion: Int { UnicodeTables.version }

  /// Whether case folding can turn one scalar into several.
  var expandsCase: Bool { contains(.caseInsensitive) && self != .simplyCaseInsensitive }

  /// The text with the ignored differences taken out: "Zoë" is "zoe" under `[cd]`.
  package func fold(_ text: String) -> String {
    guard !isEmpty else { return text }
    return Arena.withTemporary { Folder.fold($0.store(text: text), by: self, usesTable: false, in: &$0).text }
  }

  package func fold(_ value: QueryValue) -> QueryValue { value.string.map { .string(fold($0)) } ?? value }

  /// Folds a string, and leaves any other value alone.
  @inlinable @inline(__always) package func fold(_ cell: Cell, in arena: inout Arena) -> Cell {
    if rawValue != 0, case .string(let text) = cell { .string(fold(text, in: &arena)) } else { cell }
  }

  /// Folds valid UTF-8.
  @usableFromInline
  package func fold(_ text: UnsafeBufferPointer<UInt8>, in arena: inout Arena) -> UnsafeBufferPointer<UInt8> {
    Folder.fold(text, by: self, usesTable: true, in: &arena)
  }

  /// Visits each scalar of the case folding of one, or only that one if case counts.
  @inline(__always) func foldCase(of scalar: UInt32, _ visit: (UInt32) -> Void) {
    guard contains(.caseInsensitive) else { return visit(scalar) }
    if expandsCase, let expansion = UnicodeTables.caseExpansions.values(for: scalar) {
      for part in expansion { visit(part) }
    } else {
      visit(UnicodeTables.caseFoldings.value(for: scalar) ?? scalar)
    }
  }

  /// The scalars that one folds to, before any are composed again: s and s for ß under `[c]`.
  package func parts(of scalar: UInt32) -> [UInt32] {
    var parts: [UInt32] = []
    for part in contains(.diacriticInsensitive) ? Canonical.parts(of: scalar) : [scalar] {
      foldCase(of: part) { parts.append($0) }
    }
    return parts
  }
}
