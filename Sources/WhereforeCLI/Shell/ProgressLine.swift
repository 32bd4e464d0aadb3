import Wherefore

/// One line on a terminal that is written over as a long job goes on. A short job, or a pipe, gets none.
///
///     progress.show { "Fetching: 20000 objects so far" }
final class ProgressLine {
  private let isWanted = Process.Stream.error.isTerminal && Process.variable("TERM") != "dumb"
  private let sharesTerminalWithOutput = Process.Stream.output.isTerminal
  private var nextTime = ContinuousClock.now + .milliseconds(500)
  private var isShown = false
  /// Whether the cursor stands after results, where nothing else may be written.
  private var isInMidLine = false

  func show(_ text: () -> String) {
    guard isWanted, !isInMidLine, ContinuousClock.now >= nextTime else { return }
    nextTime = .now + .milliseconds(200)
    isShown = true
    write(text().printable)
  }

  func makeWay(forOutputThatEndsLine endsLine: Bool) {
    guard sharesTerminalWithOutput else { return }
    erase()
    isInMidLine = !endsLine
  }

  func erase() {
    if isShown { write("") }
    isShown = false
  }

  /// Clears the line, writes the text and puts the cursor back at the start.
  private func write(_ text: String) { try? Process.send(Array("\u{1B}[K\(text)\r".utf8), to: .error) }
}
