import Wherefore

/// Turns offsets in a file into lines and columns: in `a\nbc`, offset 3 is line 2, column 2.
struct LineIndex {
  private let file: [UInt8]
  /// The offset at which each line starts.
  private var starts = [0]
  /// The offset that was last asked for, and the number of Unicode scalars before it.
  private var cursor = (offset: 0, scalars: 0)
  /// The line that was last asked for, and the number of Unicode scalars before it.
  private var lineStart = (line: 1, scalars: 0)

  init(_ file: [UInt8]) {
    self.file = file
    for (offset, byte) in file.enumerated() where byte.endsLine {
      let startsCRLF = byte == "\r" && offset + 1 < file.count && file[offset + 1] == "\n"
      if !startsCRLF { starts.append(offset + 1) }
    }
  }

  /// The number of the line that an offset is in, counting from 1.
  func line(at offset: Int) -> Int { max(1, starts.countOfPrefix { $0 <= offset }) }

  /// The numbers of the lines that a range touches.
  func lines(of range: Range<Int>) -> ClosedRange<Int> {
    line(at: range.lowerBound)...line(at: max(range.lowerBound, range.upperBound - 1))
  }

  /// A diagnostic at a range. It counts from the last place that was asked for, so one pass over a file is linear.
  mutating func placing(_ diagnostic: QueryDiagnostic, at range: Range<Int>, inFile name: String?) -> QueryDiagnostic {
    var placed = diagnostic
    let start = position(of: range.lowerBound)
    placed.file = name
    placed.offset = start.offset
    placed.line = start.line
    placed.column = start.column
    placed.end = position(of: range.upperBound)
    return placed
  }

  private mutating func position(of offset: Int) -> SourceText.Position {
    let line = line(at: offset)
    if line != lineStart.line { lineStart = (line, scalarCount(before: starts[line - 1])) }
    let scalars = scalarCount(before: offset)
    return SourceText.Position(offset: scalars, line: line, column: scalars - lineStart.scalars + 1)
  }

  private mutating func scalarCount(before offset: Int) -> Int {
    let between = file[min(offset, cursor.offset)..<max(offset, cursor.offset)].count { !$0.isContinuation }
    cursor.scalars += offset < cursor.offset ? -between : between
    cursor.offset = offset
    return cursor.scalars
  }
}
