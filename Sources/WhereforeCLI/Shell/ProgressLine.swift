import Wherefore

/// One line on a terminal that is written over as a long job goes on. A short job, or a pipe, gets none.
///
///     progress.show("Importing \"Player\": 20000 rows so far")
final class ProgressLine {
  private let isWanted = Process.Stream.error.isTerminal
  private var nextTime = ContinuousClock.now + .milliseconds(500)
  private var isShown = false

  func show(_ text: @autoclosure () -> String) {
    guard isWanted, ContinuousClock.now >= nextTime else { return }
    nextTime = .now + .milliseconds(200)
    isShown = true
    write(text().printable)
  }

  func erase() {
    if isShown { write("") }
    isShown = false
  }

  /// Clears the line, writes the text and puts the cursor back at the start, so that a diagnostic writes over it.
  private func write(_ text: String) { try? Process.send(Array("\u{1B}[K\(text)\r".utf8), to: .error) }
}
