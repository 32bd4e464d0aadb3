import Foundation

/// Writes format strings by following `Grammar/predicate.ebnf`.
package struct GrammarGenerator {
  private indirect enum Rule {
    case sequence([Rule])
    case choice([Rule])
    case optional(Rule)
    case repeated(Rule)
    case terminal(String)
    case described(String)
    case named(String)
  }

  package struct UnknownName: Error { let name: String }

  private static let described = [
    "option letters": ["c", "d", "cd", "DC", "n"], "digits": ["0", "1", "2"], "specifier": ["%1$@", "%2$K", "%1$d"],
    "identifier": World.keys + ["x", "y", "objectId"], "escaped identifier": ["#a", "#size"], "variable": ["$v"],
    "number": ["0", "1", "2", "2.5", ".5", "3.", "1e1", "0x1F", "0o17", "0b11"],
    "string": [
      "'a'", "\"b\"", "''", "'a*'", "'Owner'", "'o1'", "'i'", "'\\u00e9\\n'", "'2024-06-01'", "'NSDate'", "'NSNumber'",
      "'1 day ago'",
    ],
    "function of one argument": [
      "abs", "sum:", "count", "floor:", "length", "lowercase", "max", "km", "onesComplement:",
    ],
    "function of two arguments": ["add:to:", "modulus:by:", "from:subtract", "bitwiseAnd:with:"],
  ]

  private var rules: [String: Rule] = [:]

  package init() throws {
    let text = try Project.text("Grammar/predicate.ebnf").replacing(/(?s)\(\*.*?\*\)/, with: "")
    var tokens = text.matches(of: /"[^"]*"|\?[^?]*\?|[a-z][a-z ]*[a-z]|\S/).map { String($0.output) }[...]
    while let name = tokens.popFirst(), tokens.popFirst() == "=" { rules[name] = Self.rule(&tokens) }
  }

  /// Reads up to and including a closing bracket or a semicolon.
  private static func rule(_ tokens: inout ArraySlice<String>) -> Rule {
    var choices: [[Rule]] = [[]]
    while let token = tokens.popFirst(), ![";", ")", "]", "}"].contains(token) {
      if token == "|" { choices.append([]) }
      guard token != "|", token != "," else { continue }
      let inner = String(token.dropFirst().dropLast())
      let item: Rule =
        switch token.first {
        case "(": rule(&tokens)
        case "[": .optional(rule(&tokens))
        case "{": .repeated(rule(&tokens))
        case "\"": .terminal(inner)
        case "?": .described(inner.trimmingCharacters(in: .whitespaces))
        default: .named(token)
        }
      choices[choices.count - 1].append(item)
    }
    return .choice(choices.map(Rule.sequence))
  }

  /// It reads a number as argument 1 and a key as argument 2.
  package func predicate(random: inout SeededRandom) throws -> String {
    var (words, budget) = ([String](), 150)
    try expand(.named("predicate"), into: &words, budget: &budget, random: &random)
    // A dot that touches a number is part of it, and digits are a step only where they touch their dot.
    let text = words.joined(separator: " ").replacing(/([0-9.F]) \. ([0-9]?)/) { "\($0.1) .\($0.2.isEmpty ? "" : "k")" }
    return text.replacing(" . ", with: ".").replacing(".%K", with: ".%2$K")
  }

  private func expand(_ rule: Rule, into words: inout [String], budget: inout Int, random: inout SeededRandom) throws {
    var parts: [Rule] = []
    switch rule {
    case .terminal(let text): words.append(text)
    case .described(let name):
      guard let samples = Self.described[name] else { throw UnknownName(name: name) }
      words.append(random.pick(samples))
    case .named(let name):
      guard let rule = rules[name] else { throw UnknownName(name: name) }
      // Once the budget is spent, each of the rules that recurse takes its shortest way out.
      let exits = ["negation": "TRUEPREDICATE", "unary": "a", "literal": "1"]
      parts = [budget <= 0 || name == "unary" && random.chance(20) ? exits[name].map(Rule.terminal) ?? rule : rule]
      budget -= 1
    case .sequence(let items): parts = items
    case .choice(let items): parts = [random.pick(items + Self.favourites(among: items))]
    case .optional(let item): parts = random.chance(12) ? [item] : []
    case .repeated(let item): while random.chance(6) { parts.append(item) }
    }
    for part in parts { try expand(part, into: &words, budget: &budget, random: &random) }
  }

  /// More weight for the choices that make a query worth running.
  private static func favourites(among choices: [Rule]) -> [Rule] {
    let liked = choices.filter { choice in
      guard case .sequence(let items) = choice else { return false }
      return items.prefix(2).contains {
        if case .named(let name) = $0 { ["comparison", "key", "number", "primary"].contains(name) } else { false }
      }
        || items.contains { if case .named("operator") = $0 { true } else { false } }
    }
    return Array(repeatElement(liked, count: choices.count).joined())
  }
}
