import Wherefore

/// Prints results in lined-up columns. On a terminal the widest are cut until the table fits.
final class TablePrinter: ColumnPrinter {
  private static let gap = "  "
  /// No column is cut to less than this. Those that still have no room are left out.
  private static let narrowest = 8
  /// With no width to fit, a longer cell sticks out, so that it does not widen every row.
  private static let widest = 80

  private let grid: Grid
  private let console: Console
  private var widths: [Int] = []
  /// The columns that hold more than numbers. The others are lined up on the right.
  private var textColumns: Set<Int> = []

  init(_ grid: Grid, _ console: Console) {
    self.grid = grid
    self.console = console
  }

  func print(_ result: QueryValue) throws {
    let cells = grid.cells(of: result)
    for (column, cell) in cells.enumerated() where cell.type != .number && cell != .null { textColumns.insert(column) }
    try grid.putAside(measured(cells.map(\.cellText)))
  }

  func finish() throws {
    let headings = measured(grid.headings)
    guard !headings.isEmpty else { return }
    let room = Process.terminalWidth
    widths = room.map { Self.fitting(widths, in: $0) } ?? widths.map { min($0, Self.widest) }
    func write(_ row: [String]) throws { try console.write(line: line(of: row, cuts: room != nil)) }
    try write(headings)
    try write(widths.map { String(repeating: "-", count: $0) })
    try grid.forEachRow(write)
    guard widths.count < headings.count else { return }
    try console.flush()
    let names = headings.dropFirst(widths.count).prefix(10).map(\.quoted).joined(separator: ", ")
    let count = headings.count - widths.count
    let message =
      "\(count) of \(headings.count) columns did not fit: \(names)\(count > 10 ? "…" : ""). Choose with --keys."
    console.report([QueryDiagnostic(.partsLeftOut, message, severity: .note)])
  }

  /// A row's texts as a terminal may show them. It widens the columns to hold them.
  private func measured(_ row: [String]) -> [String] {
    let shown = row.map(\.printable)
    widths += repeatElement(1, count: shown.count - widths.count)
    for (column, text) in shown.enumerated() { widths[column] = max(widths[column], text.terminalWidth) }
    return shown
  }

  /// The widths of the first columns, cut so that a line takes no more than the room.
  private static func fitting(_ wanted: [Int], in room: Int) -> [Int] {
    func length(_ widths: some Collection<Int>, cutAt most: Int) -> Int {
      widths.reduce(-gap.count) { $0 + min($1, most) + gap.count }
    }
    var count = 1
    while count < wanted.count, length(wanted.prefix(count + 1), cutAt: narrowest) <= room { count += 1 }
    let shown = wanted.prefix(count)
    var most = min(room, shown.max() ?? 1)
    while most > 1, length(shown, cutAt: most) > room { most -= 1 }
    return shown.map { min($0, most) }
  }

  private func line(of row: [String], cuts: Bool) -> String {
    let cells = zip(row, widths).enumerated().map { column, cell in
      let text = cuts ? cell.0.cut(toWidth: cell.1) : cell.0
      let padding = String(repeating: " ", count: max(0, cell.1 - text.terminalWidth))
      return textColumns.contains(column) ? text + padding : padding + text
    }
    var line = cells.joined(separator: Self.gap)
    while line.last == " " { line.removeLast() }
    return line
  }
}

extension String {
  /// The text, or as much of it as has room before an ellipsis.
  fileprivate func cut(toWidth width: Int) -> String {
    guard terminalWidth > width else { return self }
    var room = width - 1
    let kept = prefix { character in
      room -= String(character).terminalWidth
      return room >= 0
    }
    return kept + "…"
  }
}
