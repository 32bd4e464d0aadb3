import Wherefore

/// A mistake in how the tool was called.
struct UsageError: Error {
  let message: String

  init(_ message: String) { self.message = message }
}

/// The command line, sorted into options and operands.
struct Invocation {
  /// In the order given. A flag has an empty value.
  private(set) var options: [(name: String, value: String)] = []
  private(set) var operands: [String] = []

  init(_ arguments: [String], knowing known: [Option]) throws(UsageError) {
    var rest = arguments[...]
    while let word = rest.popFirst() {
      guard word != "--" else {
        operands += rest
        return
      }
      guard let (name, attached) = Self.option(in: word == "-h" ? "--help" : word) else {
        operands.append(word)
        continue
      }
      guard let option = known.first(where: { $0.name == name }) else {
        throw UsageError(
          "There is no option --\(name).\(Spelling.hint(for: "--" + name, among: known.map { "--" + $0.name }))")
      }
      guard option.value != nil || attached == nil else { throw UsageError("--\(name) takes no value.") }
      // An unset shell variable leaves an option in the place of the value.
      let isCutOff = !option.takesAnyText && known.contains { "--" + $0.name == rest.first }
      guard let value = option.value == nil ? "" : attached ?? (isCutOff ? nil : rest.popFirst()) else {
        throw UsageError("--\(name) needs a value: \(option.value ?? "").")
      }
      guard option.repeats || option.value == nil || !has(option) else { throw UsageError("--\(name) is given twice.") }
      options.append((name, value))
    }
  }

  /// A word such as `-stock > 0` or `--x > 0` is no option.
  private static func option(in word: String) -> (name: String, value: String?)? {
    let name = word.utf8.dropFirst(2).prefix { $0 != "=" }
    guard word.utf8.starts(with: "--".utf8), !name.isEmpty, name.allSatisfy({ $0.isWordCharacter || $0 == "-" }) else {
      return nil
    }
    let value =
      name.endIndex < word.utf8.endIndex
      ? String(decoding: word.utf8[name.endIndex...].dropFirst(), as: UTF8.self) : nil
    return (String(decoding: name, as: UTF8.self), value)
  }

  /// Takes the command's name off the operands. Nil if there is none, or help is wanted on a group of commands.
  mutating func takeCommand(among commands: [Command]) throws(UsageError) -> Command? {
    if operands.first == "help" {
      (operands, options) = (Array(operands.dropFirst()), options + [(Option.help.name, "")])
    }
    guard let first = operands.first else { return nil }
    if let command = commands.first(where: { operands.starts(with: $0.name.parts(separatedBy: " ")) }) {
      operands.removeFirst(command.name.parts(separatedBy: " ").count)
      return command
    }
    let group = commands.map(\.name).filter { $0.hasPrefix(first + " ") }
    guard !group.isEmpty else {
      throw UsageError("There is no command \(first.quoted).\(Spelling.hint(for: first, among: commands.map(\.name)))")
    }
    guard has(.help) else { throw UsageError("One of these is needed: \(group.joined(separator: ", ")).") }
    return nil
  }

  func checkOptions(of command: Command) throws(UsageError) {
    let allowed = Set((command.options + Option.universal).map(\.name))
    if let stray = options.first(where: { !allowed.contains($0.name) }) {
      throw UsageError("\(command.name) does not take --\(stray.name).")
    }
  }

  func has(_ option: Option) -> Bool { self[option] != nil }

  subscript(option: Option) -> String? { all(option).last }

  func all(_ option: Option) -> [String] { options.filter { $0.name == option.name }.map(\.value) }

  func choice(_ option: Option, among choices: [String]) throws(UsageError) -> String? {
    guard let value = all(option).first(where: { !choices.contains($0) }) else { return self[option] }
    throw UsageError(
      "--\(option.name) is one of \(choices.joined(separator: ", ")).\(Spelling.hint(for: value, among: choices))")
  }

  func count(_ option: Option, atLeast least: Int = 0) throws(UsageError) -> Int? {
    guard let text = self[option] else { return nil }
    guard let count = Int(text), count >= least else {
      throw UsageError("--\(option.name) needs a whole number, \(least) or more.")
    }
    return count
  }
}
