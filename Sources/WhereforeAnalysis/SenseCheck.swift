import WhereforeCore

/// Warns of a condition that has a meaning, but hardly the one that its writer had in mind. It needs no schema.
///
/// `name == Sean` compares two keys, and `a == a` is always true.
package struct SenseCheck {
  /// Whether a key with no known type holds one value, as it does for Foundation, which never looks inside an array.
  private let keysAreScalar: Bool
  private let placeholders: Placeholders
  private var log: DiagnosticLog

  package static func run(
    _ query: ObjectQuery, resolved: ResolvedQuery, catalog: SchemaCatalog?, keysAreScalar: Bool = false,
    log: inout DiagnosticLog
  ) {
    let survey = KeySurvey(query.condition.node)
    guard !survey.isPlain || survey.mayRepeatKey else { return }
    var check = SenseCheck(keysAreScalar: keysAreScalar, placeholders: query.condition.placeholders, log: log)
    if !survey.isPlain {
      query.forEachPart { part, className, _ in
        guard case .clause(.comparison(let comparison)) = part else { return }
        check.checkOperands(of: comparison)
        // With a schema, a word that is no key has been reported as an unknown one.
        if catalog?.fields(of: className) == nil { check.checkBareWords(in: comparison) }
      }
    }
    resolved.filter.forEachTest { condition in
      if case .all(let parts) = condition { check.checkConflicts(among: parts, inOr: false) }
      if case .any(let parts) = condition { check.checkConflicts(among: parts.map(\.negated), inOr: true) }
    }
    log = check.log
  }

  /// Reports a comparison of two constants, as in `1 == 2`, or of a value with itself.
  private mutating func checkOperands(of comparison: Comparison) {
    if let left = comparison.left.value, let right = comparison.right.value {
      var ignored = DiagnosticLog()
      let query = ObjectQuery("").where(Condition { .comparison(comparison) })
      guard ![left, right].contains(where: { $0.holds(where: placeholders.contains) }),
        case .constant(let truth) = Resolver.resolve(query, in: Environment(), log: &ignored).filter
      else { return }
      report(truth, "This compares two constants, so it is always \(truth).", at: comparison.origin)
    } else if comparison.left == comparison.right, comparison.quantifier == nil,
      comparison.relation == .equal || comparison.relation == .notEqual
    {
      let truth = comparison.relation == .equal
      report(truth, "This compares a value with itself, so it is always \(truth).", at: comparison.origin)
    }
  }

  private mutating func report(_ truth: Bool, _ message: String, at origin: Origin) {
    log.report(truth ? .alwaysTrue : .alwaysFalse, message, at: origin)
  }

  /// Reports a word that is read as a key but looks like a string without its quotes, as in `name == Sean`.
  private mutating func checkBareWords(in comparison: Comparison) {
    let candidates = comparison.bareWords(besides: placeholders)
    guard !candidates.isEmpty, case .key(let subject) = comparison.left else { return }
    guard !subject.path.keys.contains(where: placeholders.contains(key:)) else { return }
    // Keys that are compared with each other tend to be named alike, as `startDate` and `endDate` are.
    let ownWords = Set(subject.path.keys.flatMap(\.words))
    guard let word = candidates.first(where: { ownWords.isDisjoint(with: $0.keys[0].words) }) else { return }
    let message =
      "\(word.quoted) has no quotes, so it is read as a key; quote a string, or write SELF.\(word) for a key."
    log.report(.unquotedString, message, at: comparison.origin)
  }

  /// Reports the first of the parts that cannot hold together with those before it.
  /// An OR is given with its parts negated: it is always true if those cannot all hold.
  private mutating func checkConflicts(among parts: [ResolvedCondition], inOr: Bool) {
    var seen = SmallSet<ResolvedCondition>()
    var possible: [ResolvedOperand: PossibleValues] = [:]
    for part in parts {
      let isNegated = if case .not = part { true } else { false }
      guard let clause = clause(part.negated(if: isNegated)) else { continue }
      seen.insert(part)
      var isPossible = true
      if clause.hasOneValue {
        isPossible = possible[clause.subject, default: PossibleValues(placeholders)].narrow(
          by: clause.test, isNegated: isNegated)
      }
      guard !isPossible || seen.contains(part.negated) else { continue }
      let name = clause.subject.path?.path.quoted ?? "this operand"
      let message =
        inOr
        ? "Every value of \(name) passes this test or one before it, so the OR is always true."
        : "No value of \(name) passes both this test and those before it, so the AND is always false."
      return report(inOr, message, at: clause.origin)
    }
  }

  /// A test of one operand against constants: `score > 1000`.
  private struct Clause {
    let subject: ResolvedOperand
    let test: ValueTest
    let origin: Origin
    /// False for what may be an array, which can pass both `== 1` and `== 2`.
    let hasOneValue: Bool
  }

  /// Nil for any other kind of condition.
  private func clause(_ condition: ResolvedCondition) -> Clause? {
    switch condition {
    case .field(_, .inSubquery, _), .constant, .all, .any, .not, .relation, .some: return nil
    case .field(let path, let test, let origin):
      let hasOneValue = path.type.map { $0.valueType != .array } ?? keysAreScalar
      return Clause(subject: .path(path), test: test, origin: origin, hasOneValue: hasOneValue)
    case .value(let operand, let test, let origin):
      return Clause(subject: operand, test: test, origin: origin, hasOneValue: true)
    }
  }
}

/// A quick look at a condition. Most compare different keys with one constant each, as `a > 1 OR b == 2` does.
/// Nothing would be found in those, so they are spared the walks and the hashing.
private struct KeySurvey {
  /// Whether every clause compares a key with one constant.
  private(set) var isPlain = true
  /// Whether two of the clauses may test the same key.
  private(set) var mayRepeatKey = false
  /// One bit stands for several keys. Two that share it only get the whole check.
  private var seenKeys: UInt64 = 0

  init(_ node: Node) { visit(node) }

  @inline(__always) private mutating func visit(_ node: Node) {
    guard case .comparison(let comparison) = node else { return visitParts(of: node) }
    guard let tag = comparison.plainKeyTag else {
      isPlain = false
      return
    }
    let bit: UInt64 = 1 << (tag % 64)
    if seenKeys & bit != 0 { mayRepeatKey = true }
    seenKeys |= bit
  }

  private mutating func visitParts(of node: Node) {
    switch node {
    case .all(let parts), .any(let parts): for part in parts { visit(part) }
    case .not(let inner): visit(inner)
    case .constant, .comparison, .constraint, .related, .invalid: isPlain = false
    }
  }
}

extension Comparison {
  /// The single words on the right that are read as keys, in a place where a string is more usual.
  func bareWords(besides placeholders: Placeholders) -> [FieldPath] {
    if case .value = right { return [] }
    var candidates = [right]
    switch relation {
    case .ordered, .between: return []
    case .isIn: if case .list(let items) = right { candidates = items } else { return [] }
    case .equal, .notEqual, .contains, .beginsWith, .endsWith, .like, .matches: break
    }
    guard case .key = left, candidates.contains(where: { $0.value == nil }), let source = origin.source else {
      return []
    }
    // `%K`, `#word` and `SELF.word` say that a key is meant.
    let words = source.bytes[origin.range].split { byte in
      UTF8.isASCII(byte) && !byte.isWordCharacter && byte != "#" && byte != "."
    }
    let written = Set(words.map { ExactString(String(decoding: $0, as: UTF8.self)) })
    return candidates.compactMap { operand in
      guard case .key(let key) = operand, key.variable == nil, let word = key.path.keys.only else { return nil }
      guard written.contains(word), !placeholders.contains(key: word) else { return nil }
      guard SchemaCatalog.standardFields[word] == nil else { return nil }
      return key.path
    }
  }
}

extension ExactString {
  /// The words of a name in camel case or snake case, in lower case.
  fileprivate var words: [String] {
    var words = [""]
    for character in text {
      if character.isUppercase || character == "_" { words.append("") }
      if character != "_" { words[words.count - 1] += character.lowercased() }
    }
    return words.filter { $0.count > 1 }
  }
}
