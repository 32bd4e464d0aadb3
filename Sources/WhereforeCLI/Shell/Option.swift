/// A `--name` on the command line.
struct Option: Hashable, Sendable {
  let name: String
  /// What the help calls its value; nil for a flag.
  let value: String?
  let meaning: String
  let repeats: Bool
  /// Whether its value may be spelled like an option.
  let takesAnyText: Bool

  init(_ name: String, _ value: String?, repeats: Bool = false, takesAnyText: Bool = false, _ meaning: String) {
    (self.name, self.value, self.meaning) = (name, value, meaning)
    (self.repeats, self.takesAnyText) = (repeats, takesAnyText)
  }

  /// A flag.
  init(_ name: String, _ meaning: String) { self.init(name, nil, meaning) }

  static let help = Option("help", "Show this help.")
  static let version = Option("version", "Show the version.")
  static let diagnostics = Option("diagnostics", "text|json", "Report with a caret, or as one JSON object a line.")
  static let strict = Option("strict", "Treat warnings and assumptions as errors.")

  /// Those that every command takes.
  static let universal = [strict, diagnostics, help, version]
}
