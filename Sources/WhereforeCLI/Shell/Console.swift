import Wherefore

/// The tool's two outputs: standard output for results, which is buffered, and standard error for diagnostics.
///
///     try console.write(line: "3")
///     console.report(error.diagnostics)
///
/// Only one thread uses it at a time.
final class Console: @unchecked Sendable {
  private static let bufferSize = 64 << 10

  /// Whether `--diagnostics json` was given.
  var reportsAsJSON = false
  /// Whether `--strict` was given, which makes every diagnostic an error.
  var isStrict = false
  /// Whether an error was reported, so that the exit status is 1.
  var hasErrors = false
  let progress = ProgressLine()
  private var buffer: [UInt8] = []

  init() { Process.ignoreClosedPipes() }

  func write(_ bytes: some Collection<UInt8>) throws {
    buffer += bytes
    if buffer.count >= Self.bufferSize { try flush() }
  }

  func write(line: String) throws { try write((line + "\n").utf8) }

  func flush() throws {
    guard let last = buffer.last else { return }
    progress.makeWay(forOutputThatEndsLine: last == "\n")
    defer { buffer.removeAll(keepingCapacity: true) }
    try Process.send(buffer, to: .output)
  }

  func report(_ diagnostics: [QueryDiagnostic]) {
    for var diagnostic in diagnostics {
      if isStrict { diagnostic.severity = .error }
      if diagnostic.severity == .error { hasErrors = true }
      writeToStandardError(
        reportsAsJSON ? diagnostic.json : diagnostic.display(inColor: Process.Stream.error.takesColor))
    }
  }

  /// Writes a line at once. A failure is ignored, since there is nowhere left to report it.
  func writeToStandardError(_ text: String) {
    progress.erase()
    try? Process.send(Array((text + "\n").utf8), to: .error)
  }
}
