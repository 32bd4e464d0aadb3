import Wherefore

/// The comments of a file that hide findings: `wherefore:ignore` and `wherefore:ignore-file`, with or without codes.
///
///     NSPredicate(format: "scor > 1")  // wherefore:ignore unknown-key The server adds this key.
struct Suppressions {
  static let marker = "wherefore:ignore"

  private var wholeFile: Set<DiagnosticCode> = []
  /// A comment after code covers its own line, and one that stands alone the next.
  private var lines: [Int: Set<DiagnosticCode>] = [:]
  /// The words that look like codes and are none, with their places.
  private(set) var unknownCodes: [(word: String, place: Int)] = []

  init(comments: [Range<Int>], in file: [UInt8], lines index: LineIndex) {
    for comment in comments {
      guard let directive = Directive(comment, in: file) else { continue }
      for word in directive.words where DiagnosticCode(rawValue: word) == nil {
        unknownCodes.append((word, directive.place))
      }
      let codes = directive.words.isEmpty ? DiagnosticCode.allCases : directive.words.compactMap(DiagnosticCode.init)
      if directive.isForFile {
        wholeFile.formUnion(codes)
        continue
      }
      let standsAlone = file[..<comment.lowerBound].last { !$0.isSpaceOrTab }?.endsLine ?? true
      let line = standsAlone ? index.line(at: comment.upperBound - 1) + 1 : index.line(at: comment.lowerBound)
      lines[line, default: []].formUnion(codes)
    }
  }

  /// What is hidden for a query that spans these lines.
  func hidden(on range: ClosedRange<Int>) -> Set<DiagnosticCode> { wholeFile.union(range.flatMap { lines[$0] ?? [] }) }
}

/// What one comment asks for: `wherefore:ignore-file unknown-key, always-true`.
private struct Directive {
  /// The offset of `wherefore:ignore` in the file.
  let place: Int
  let isForFile: Bool
  /// The words that are meant as codes. With none, every code is hidden.
  let words: [String]

  init?(_ comment: Range<Int>, in file: [UInt8]) {
    let marker = Suppressions.marker
    let found = file.withUnsafeBufferPointer { marker.withBytes($0.part(comment).offset) }
    guard let found else { return nil }
    place = comment.lowerBound + found
    // The marker must open the comment or one of its lines, so that prose that mentions it hides nothing.
    guard let before = file[comment.lowerBound..<place].last(where: { !$0.isSpaceOrTab }),
      "/*#\n\r".utf8.contains(before)
    else { return nil }

    var rest = file[place + marker.utf8.count..<comment.upperBound].prefix { !$0.endsLine }
    let fileSuffix = "-file".utf8
    isForFile = rest.starts(with: fileSuffix)
    if isForFile { rest = rest.dropFirst(fileSuffix.count) }
    if let next = rest.first, Self.isInCode(next) { return nil }
    // The first word that does not look like a code starts the reason.
    let codes = rest.split { $0.isBlank || $0 == "," }.prefix(while: Self.looksLikeCode)
    words = codes.map { String(decoding: $0.prefix(while: Self.isInCode), as: UTF8.self) }
  }

  private static func isInCode(_ byte: UInt8) -> Bool { byte.isWordCharacter || byte == "-" }

  /// Every code starts in lower case and has a hyphen. An underscore is taken for a mistyped one.
  private static func looksLikeCode(_ word: ArraySlice<UInt8>) -> Bool {
    guard let first = word.first, first.isLetter, first >= UInt8(ascii: "a") else { return false }
    return word.contains { $0 == "-" || $0 == "_" }
  }
}
