/// The line that a diagnostic points into, cut to fit a terminal: `id `, `NOT` and ` IN {1}`.
package struct Excerpt: Hashable, Sendable {
  let before: String
  let marked: String
  let after: String

  /// Cuts out the line around a range of bytes.
  init(of bytes: [UInt8], from start: Int, count: Int) {
    func endsLine(_ byte: UInt8) -> Bool { byte == "\n" || byte == "\r" }
    // A query can be one very long line, so only this many bytes are read on either side.
    let window = 400
    let lastBreak = bytes[..<start].suffix(window).lastIndex(where: endsLine)
    let lineStart = lastBreak.map { $0 + 1 } ?? max(0, start - window)
    let rest = bytes[start...].prefix(window).prefix { !endsLine($0) }
    let before = String(decoding: bytes[lineStart..<start], as: UTF8.self)
    let marked = String(decoding: rest.prefix(count), as: UTF8.self)
    let after = String(decoding: rest.dropFirst(count), as: UTF8.self)
    self.before =
      before.isLonger(than: 50) ? "…" + String(before.unicodeScalars.suffix(50)).printable : before.printable
    let shortMarked = marked.cut(to: 60)
    self.marked = (shortMarked ?? marked).printable
    if shortMarked != nil {
      self.after = "…"
    } else {
      self.after = after.cut(to: 30).map { $0.printable + "…" } ?? after.printable
    }
  }
}

extension QueryDiagnostic {
  /// Points at a range of bytes.
  package mutating func place(at range: Range<Int>, in source: SourceText) {
    let bytes = source.bytes
    let start = min(range.lowerBound, bytes.count)
    let position = source.position(of: start)
    file = source.file
    offset = position.offset
    line = position.line
    column = position.column
    end = source.position(of: range.upperBound, after: (start, position))
    excerpt = Excerpt(of: bytes, from: start, count: range.count)
  }

  /// The diagnostic as one line of JSON.
  package var json: String { jsonObject.json }

  package var jsonObject: QueryObject {
    var object: QueryObject = [
      "severity": .string(severity.rawValue), "kind": .string(kind.rawValue), "code": .string(code),
      "message": .string(message),
    ]
    object["file"] = file?.queryValue
    object["offset"] = offset?.queryValue
    object["line"] = line?.queryValue
    object["column"] = column?.queryValue
    object["fix"] = fix?.queryValue
    return object
  }

  /// `file:line:column: severity: message`, as compilers write it.
  package func headline(inColor: Bool) -> String {
    let showsLine = file != nil || (line ?? 1) > 1
    var place: [String] = []
    if let file { place.append(file) }
    if showsLine, let line { place.append(String(line)) }
    if showsLine, let column { place.append(String(column)) }
    let prefix = place.isEmpty ? "" : place.joined(separator: ":") + ": "
    let label = (severity.rawValue + ":").styled(severity.style, if: inColor)
    return "\(prefix.printable.styled(.bold, if: inColor))\(label) \(message.printable) [\(code)]"
  }

  /// The headline, the place marked with a caret, and the fix.
  package func display(inColor: Bool) -> String {
    var lines = [headline(inColor: inColor)]
    if let excerpt {
      let indent = String(repeating: " ", count: excerpt.before.terminalWidth)
      let underline = "^" + String(repeating: "~", count: max(0, excerpt.marked.terminalWidth - 1))
      lines.append("  | " + excerpt.before + excerpt.marked + excerpt.after)
      lines.append("  | " + indent + underline.styled(severity.style, if: inColor))
    }
    if let fix {
      let text = fix.parts(separatedBy: "\n").map(\.printable).joined(separator: "\n       ")
      lines.append("  " + "fix:".styled(.green, if: inColor) + " " + text)
    }
    return lines.joined(separator: "\n")
  }
}

extension QueryDiagnostic: CustomStringConvertible {
  /// The message, the place marked with a caret, and the fix, as `print(diagnostic)` shows them.
  public var description: String { display(inColor: false) }
}

/// How a terminal shows text. The raw value is the parameter of its escape sequence.
private enum TextStyle: String {
  case bold = "1"
  case red = "1;31"
  case green = "1;32"
  case yellow = "1;33"
  case cyan = "1;36"
}

extension QueryDiagnostic.Severity {
  fileprivate var style: TextStyle {
    switch self {
    case .error: .red
    case .warning: .yellow
    case .note: .cyan
    }
  }
}

extension String {
  fileprivate func styled(_ style: TextStyle, if isWanted: Bool) -> String {
    isWanted && !isEmpty ? "\u{1B}[\(style.rawValue)m\(self)\u{1B}[0m" : self
  }

  /// A name as a message shows it: in single quotes, and cut at 60 scalars.
  package var quoted: String { "'" + (cut(to: 60).map { $0 + "…" } ?? self) + "'" }

  /// Whether the text has more than a number of scalars.
  fileprivate func isLonger(than scalars: Int) -> Bool {
    utf8.count > scalars && withBytes { $0.count(where: { !$0.isContinuation }) > scalars }
  }

  /// The first scalars of the text, or nil if it has no more than that.
  fileprivate func cut(to scalars: Int) -> String? {
    isLonger(than: scalars) ? String(unicodeScalars.prefix(scalars)) : nil
  }

  /// The text with each control character spelled out, so that a terminal does not obey it: ESC becomes `\u{1B}`.
  package var printable: String {
    if withBytes({ $0.allSatisfy { (UInt8(ascii: " ")...UInt8(ascii: "~")).contains($0) } }) { return self }
    func shown(_ scalar: Unicode.Scalar) -> String {
      if scalar == "\t" { return " " }
      let isCommand = scalar.properties.generalCategory == .control || scalar.properties.isBidiControl
      return isCommand ? "\\u{\(scalar.value.padded(to: 2, radix: 16))}" : String(scalar)
    }
    return unicodeScalars.map(shown).joined()
  }

  /// The columns that the text takes, near enough to line up emoji and East Asian text.
  package var terminalWidth: Int {
    if utf8.allSatisfy(UTF8.isASCII) { return utf8.count }
    let wide: [ClosedRange<UInt32>] = [
      0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFF01...0xFF60, 0x20000...0x3FFFD,
    ]
    var width = 0
    for character in self {
      guard let scalar = character.unicodeScalars.first else { continue }
      let isEmoji = scalar.properties.isEmojiPresentation || character.unicodeScalars.contains("\u{FE0F}")
      let isWide = isEmoji || wide.contains { $0.contains(scalar.value) }
      width += isWide ? 2 : 1
    }
    return width
  }
}
