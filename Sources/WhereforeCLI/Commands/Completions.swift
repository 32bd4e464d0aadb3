import Wherefore

extension Command {
  static let completions = Command(
    name: "completions", operands: "bash|zsh|fish",
    summary: "Print a script that completes commands and options in a shell.", options: [],
    examples: ["wherefore completions bash > ~/.local/share/bash-completion/completions/wherefore"]
  ) { invocation, console in
    switch invocation.operands {
    case ["bash"]: try console.write(line: Completions.bash)
    case ["zsh"]: try console.write(line: Completions.zsh)
    case ["fish"]: try console.write(line: Completions.fish)
    default: throw UsageError("completions needs a shell: bash, zsh or fish.")
    }
  }
}

/// Completion scripts, written from the table of commands. Where nothing else fits, they offer files.
private enum Completions {
  /// The words that may come next, by the words so far. The longer starts come first.
  private static var followers: [(start: String, words: [String])] {
    let names = Tool.commands.map { $0.name.parts(separatedBy: " ") }
    let groups = names.filter { $0.count > 1 }.map { $0[0] }.uniqued()
    return Tool.commands.map { ($0.name, ($0.options + Option.universal).map { "--" + $0.name }) }
      + groups.map { group in (group, names.filter { $0[0] == group }.map { $0[1] }) } + [
        ("", names.map { $0[0] }.uniqued())
      ]
  }

  /// Each command's options whose help lists their values.
  private static var choices: [(command: String, name: String, values: String)] {
    Tool.commands.flatMap { command in
      (command.options + Option.universal).compactMap { option in
        let values = option.value?.parts(separatedBy: "|") ?? []
        return values.count > 1 ? (command.name, option.name, values.joined(separator: " ")) : nil
      }
    }
  }

  /// Sets `offers` from `line` and `current`, in the language that bash and zsh share.
  private static var choosing: String {
    let commands = followers.map { start, words in
      let guarded = words[0].hasPrefix("--") ? "[[ $current == -* ]] && " : ""
      return "    \"\(start)\"*) \(guarded)offers=\"\(words.joined(separator: " "))\" ;;"
    }
    let values = choices.map { "    \"\($0)\"*\" --\($1)\") offers=\"\($2)\" ;;" }
    return (["  case \"$line\" in"] + values + commands + ["  esac"]).joined(separator: "\n")
  }

  static var bash: String {
    """
    _wherefore() {
      local line="${COMP_WORDS[*]:1:COMP_CWORD-1}" current="${COMP_WORDS[COMP_CWORD]}" offers=""
    \(choosing)
      COMPREPLY=($(compgen -W "$offers" -- "$current"))
    }
    complete -o default -F _wherefore wherefore
    """
  }

  static var zsh: String {
    """
    #compdef wherefore
      local line="${words[2,CURRENT-1]}" current="${words[CURRENT]}" offers=""
    \(choosing)
      compadd -- ${=offers} || _files
    """
  }

  static var fish: String {
    func after(_ start: String) -> String {
      start.parts(separatedBy: " ").map { "__fish_seen_subcommand_from " + $0 }.joined(separator: "; and ")
    }
    let lines = followers.map { start, words in
      let seen = after(start)
      guard words[0].hasPrefix("--") else {
        let list = words.joined(separator: " ")
        return
          "-f -n '\(start.isEmpty ? "__fish_use_subcommand" : "\(seen); and not __fish_seen_subcommand_from \(list)")' -a '\(list)'"
      }
      return "-n '\(seen)' " + words.map { "-l " + $0.dropFirst(2) }.joined(separator: " ")
    }
    return (lines + choices.map { "-n '\(after($0))' -l \($1) -x -a '\($2)'" }).map {
      "complete -c wherefore " + $0
    }.joined(separator: "\n")
  }
}
