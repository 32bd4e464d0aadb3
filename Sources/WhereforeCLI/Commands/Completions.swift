import Wherefore

extension Command {
  static let completions = Command(
    name: "completions", operands: "bash|zsh|fish",
    summary: "Print a script that completes commands and options in a shell.", options: [],
    examples: [
      "wherefore completions bash > ~/.local/share/bash-completion/completions/wherefore",
      "source <(wherefore completions zsh)",
    ], run: runCompletions
  )

  private static func runCompletions(_ invocation: Invocation, _ console: Console) throws {
    switch invocation.operands {
    case ["bash"]: try console.write(line: Completions.bash)
    case ["zsh"]: try console.write(line: Completions.zsh)
    case ["fish"]: try console.write(line: Completions.fish)
    default: throw UsageError("completions needs a shell: bash, zsh or fish.")
    }
  }
}

/// Completion scripts, written from the table of commands. Where no word fits, they offer files.
///
///     wherefore store <Tab>  // import query index labels unpin
private enum Completions {
  /// The words that may follow the start of a command line: `import` and `query` after `store`.
  private struct Followers {
    let start: String
    let words: [String]

    var areOptions: Bool { words[0].hasPrefix("--") }
    var list: String { words.joined(separator: " ") }
  }

  /// The values that an option of a command takes: `lines rest` for `filter --output`.
  private struct Choice {
    let command: String
    let option: String
    let list: String
  }

  /// Longer starts come first, since the shell takes the first that matches.
  private static var followers: [Followers] {
    var followers = Tool.commands.map { Followers(start: $0.name, words: $0.allOptions.map(\.spelling)) }
    let names = Tool.commands.map(\.words)
    let groups = names.filter { $0.count > 1 }.map { $0[0] }
    for group in groups.uniqued() {
      let members = names.filter { $0[0] == group }
      followers.append(Followers(start: group, words: members.map { $0[1] }))
    }
    let firstWords = names.map { $0[0] }
    followers.append(Followers(start: "", words: firstWords.uniqued()))
    return followers
  }

  /// One for each option whose help lists its values, as in `lines|rest`.
  private static var choices: [Choice] {
    var choices: [Choice] = []
    for command in Tool.commands {
      for option in command.allOptions {
        guard let values = option.value?.parts(separatedBy: "|"), values.count > 1 else { continue }
        choices.append(Choice(command: command.name, option: option.name, list: values.joined(separator: " ")))
      }
    }
    return choices
  }

  /// A `case` statement that sets `offers` from `line` and `current`, in the language that bash and zsh share.
  private static var caseStatement: String {
    var lines = [#"  case "$line" in"#]
    for choice in choices {
      lines.append(#"    "\#(choice.command)"*" --\#(choice.option)") offers="\#(choice.list)" ;;"#)
    }
    for next in followers {
      let condition = next.areOptions ? "[[ $current == -* ]] && " : ""
      lines.append(#"    "\#(next.start)"*) \#(condition)offers="\#(next.list)" ;;"#)
    }
    lines.append("  esac")
    return lines.joined(separator: "\n")
  }

  static var bash: String {
    """
    _wherefore() {
      local line="${COMP_WORDS[*]:1:COMP_CWORD-1}" current="${COMP_WORDS[COMP_CWORD]}" offers=""
    \(caseStatement)
      COMPREPLY=($(compgen -W "$offers" -- "$current"))
    }
    complete -o default -F _wherefore wherefore
    """
  }

  /// It works as a file in `fpath`, where zsh runs it as the function itself, and when it is sourced.
  static var zsh: String {
    """
    #compdef wherefore
    _wherefore() {
      local line="${words[2,CURRENT-1]}" current="${words[CURRENT]}" offers=""
    \(caseStatement)
      compadd -- ${=offers} || _files
    }
    if [[ $funcstack[1] == _wherefore && $zsh_eval_context[-1] == loadautofunc ]]; then
      _wherefore "$@"
    else
      (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
      compdef _wherefore wherefore
    fi
    """
  }

  static var fish: String {
    var rules = followers.map(fishRule)
    for choice in choices {
      rules.append("-n '\(fishCondition(after: choice.command))' -l \(choice.option) -x -a '\(choice.list)'")
    }
    return rules.map { "complete -c wherefore " + $0 }.joined(separator: "\n")
  }

  private static func fishRule(for next: Followers) -> String {
    if next.start.isEmpty { return "-f -n '__fish_use_subcommand' -a '\(next.list)'" }
    let seen = fishCondition(after: next.start)
    guard next.areOptions else {
      return "-f -n '\(seen); and not __fish_seen_subcommand_from \(next.list)' -a '\(next.list)'"
    }
    let options: [String] = next.words.map { "-l " + $0.dropFirst(2) }
    return "-n '\(seen)' " + options.joined(separator: " ")
  }

  /// A condition that holds once each word of `start` has been typed.
  private static func fishCondition(after start: String) -> String {
    let tests = start.parts(separatedBy: " ").map { "__fish_seen_subcommand_from " + $0 }
    return tests.joined(separator: "; and ")
  }
}
