import WhereforeCore

/// Turns pieces into text, such as `"score" > ?1`. This is the only place where a name or a value meets syntax.
struct Renderer {
  /// What one placeholder stands for. Both 5s of `a == 5 OR b == 5` share `?1`.
  private struct Parameter: Hashable {
    let value: SQLBinding
    let cast: Fragment.Cast?
  }

  private let dialect: any Dialect
  /// Nil to write values in.
  private let firstPlaceholder: Int?
  private var positions: [Parameter: Int] = [:]
  private var output: [UInt8] = []
  private(set) var bindings: [SQLBinding] = []
  private(set) var functions: Set<SQLFunction> = []

  init(dialect: any Dialect, firstPlaceholder: Int?) {
    self.dialect = dialect
    self.firstPlaceholder = firstPlaceholder
  }

  mutating func render(_ fragment: Fragment) -> String {
    output.reserveCapacity(8 * Int(fragment.pieceCount))
    fragment.forEachPiece { piece in
      switch piece {
      case .syntax(let text): text.withUTF8Buffer { output += $0 }
      case .name(let name): write(name, between: "\"")
      case .looseColumn(let name): write(name, between: dialect.traits.looseColumnQuote)
      case .quoted(let text): write(.text(text))
      case .number(let number): output += String(number).utf8
      case .boolean(let value): write(.boolean(value))
      case .function(let function):
        functions.insert(function)
        output += function.rawValue.utf8
      case .bound(let value, let cast): write(Parameter(value: value, cast: cast))
      }
    }
    return String(decoding: output, as: UTF8.self)
  }

  private mutating func write(_ parameter: Parameter) {
    if let firstPlaceholder {
      let position = positions[parameter] ?? bindings.count
      if position == bindings.count {
        positions[parameter] = position
        bindings.append(parameter.value)
      }
      output += "\(dialect.traits.placeholderMark)\(firstPlaceholder &+ position)".utf8
    } else {
      write(parameter.value)
      guard parameter.cast?.isNeededByLiteral == true else { return }
    }
    if let cast = parameter.cast { output += cast.suffix.utf8 }
  }

  private mutating func write(_ value: SQLBinding) {
    switch value {
    case .integer(let number): output += (number < 0 ? "(\(number))" : "\(number)").utf8
    case .real(let number): output += dialect.literal(number).utf8
    case .boolean(let isTrue): output += (isTrue ? dialect.traits.trueLiteral : dialect.traits.falseLiteral).utf8
    case .text(let text) where dialect.traits.hasEscapeStrings && text.utf8.contains { $0 == "\\" }:
      // What a backslash means in a plain string depends on a setting.
      output += "E".utf8
      write(text.parts(separatedBy: "\\").joined(separator: "\\\\"), between: "'")
    case .text(let text): write(text, between: "'")
    case .blob(let bytes): output += "x'\(bytes.hex)'".utf8
    }
  }

  private mutating func write(_ text: String, between quote: Unicode.Scalar) {
    let mark = UInt8(truncatingIfNeeded: quote.value)
    output.append(mark)
    for byte in text.utf8 {
      output.append(byte)
      if byte == mark { output.append(mark) }
    }
    output.append(mark)
  }
}
