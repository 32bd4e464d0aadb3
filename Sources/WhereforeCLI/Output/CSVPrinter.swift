import Wherefore

/// Prints results as CSV, as in RFC 4180. Text that a spreadsheet would run, such as `=1+1`, gets a `'` in front.
final class CSVPrinter: ColumnPrinter {
  private static let formulaStarts = Set("=+-@＝＋－＠".unicodeScalars)

  private let grid: Grid
  private let console: Console
  private let isForTerminal = Process.Stream.output.isTerminal
  private var hasHeadings = false

  init(_ grid: Grid, _ console: Console) {
    self.grid = grid
    self.console = console
  }

  func print(_ result: QueryValue) throws {
    let fields = grid.cells(of: result).map { $0.type == .number ? $0.json : field($0.cellText) }
    guard grid.isFixed else { return try grid.putAside(fields) }
    try writeHeadings()
    try write(fields)
  }

  func finish() throws {
    guard !grid.headings.isEmpty else { return }
    try writeHeadings()
    try grid.forEachRow(write)
  }

  private func writeHeadings() throws {
    if !hasHeadings { try write(grid.headings.map(field)) }
    hasHeadings = true
  }

  private func write(_ fields: [String]) throws {
    // Readers pass over an empty line.
    let line = fields == [""] ? "\"\"" : fields.joined(separator: ",")
    try console.write((line + "\r\n").utf8)
  }

  private func field(_ given: String) -> String {
    let text = Self.disarmed(isForTerminal ? given.printable : given)
    guard text.utf8.contains(where: Self.needsQuotes) else { return text }
    return "\"" + text.parts(separatedBy: "\"").joined(separator: "\"\"") + "\""
  }

  /// Some spreadsheets split at a semicolon or a tab too.
  private static func needsQuotes(_ byte: UInt8) -> Bool {
    byte == "," || byte == "\"" || byte == "\r" || byte == "\n" || byte == ";" || byte == "\t"
  }

  private static func disarmed(_ text: String) -> String {
    // A spreadsheet may drop white space before it looks for a formula.
    let first = text.unicodeScalars.first { !$0.properties.isWhitespace && $0 > " " }
    let startsWithControl = text.unicodeScalars.first.map { $0 == "\t" || $0 == "\r" } == true
    return first.map(formulaStarts.contains) == true || startsWithControl ? "'" + text : text
  }
}
