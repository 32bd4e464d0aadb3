import WhereforeCore

// The SDK expands a condition to an OR of ANDs, hoists what every branch shares, and writes each AND into a dictionary.
extension SDKAudit {
  /// The most branches that the SDK takes in an OR.
  private static let mostBranches = 4

  /// Reports a condition that expands to too many branches, and the tests that are lost within a branch.
  mutating func branches(of condition: Positive) {
    var expansion = Expansion(condition)
    guard let branches = expansion.branches(of: condition) else { return refuseBranches(of: condition) }
    guard branches.count > 1 else {
      return dictionary(expansion.members(of: branches[0]), of: expansion, isOrdered: true)
    }
    let members = branches.map(expansion.members)
    let shared = members.dropFirst().reduce(Set(members[0])) { $0.intersection($1) }
    let rests = members.map { $0.filter { !shared.contains($0) } }
    // A branch with nothing of its own is true, and so is the OR.
    let collapses = rests.contains(where: \.isEmpty)
    guard collapses || branches.count <= Self.mostBranches else { return refuseBranches(of: condition) }
    dictionary(shared.inOrder(), of: expansion, isOrdered: false)
    if collapses { return }
    for rest in rests {
      if !shared.isEmpty, let only = rest.uniqued().only {
        dictionary(expansion.members(of: only), of: expansion, isOrdered: true)
      } else {
        dictionary(rest, of: expansion, isOrdered: shared.isEmpty)
      }
    }
  }

  /// Rewrites `a == 1 OR a == 2` as `a IN {1, 2}`, with the key and the values as they were written.
  private static func asOneList(_ condition: Positive, in format: SourceText?) -> String? {
    guard case .any(let parts) = condition, let format else { return nil }
    var keys: Set<[UInt8]> = []
    var values: [String] = []
    for part in parts {
      guard case .constraint(let constraint) = part, constraint.name == nil,
        case .value(let value) = constraint.argument,
        value != .null, constraint.origin.source === format
      else { return nil }
      let clause = format.bytes[constraint.origin.range]
      let key = clause.prefix { $0.isWordCharacter || $0 == "." }
      let sign = clause[key.endIndex...].drop(while: \.isSpaceOrControl).prefix { $0 == "=" }
      let text = format[sign.endIndex..<clause.endIndex].trimmed
      guard key.elementsEqual(constraint.path.description.utf8), !sign.isEmpty, !text.hasPrefix("[") else { return nil }
      keys.insert(Array(key))
      values.append(text)
    }
    guard let key = keys.only else { return nil }
    return "\(String(decoding: key, as: UTF8.self)) IN {\(values.joined(separator: ", "))}"
  }

  private mutating func refuseBranches(of condition: Positive) {
    let format = origin.source?.bytes.indices == origin.range ? origin.source : nil
    let remedy = "write equalities on one key as one IN"
    refuse(
      "a condition that has more than \(Self.mostBranches) branches as an OR of ANDs; \(remedy)",
      fix: Self.asOneList(condition, in: format))
  }

  /// Follows the SDK as it writes one AND into a dictionary, where `a != 2` replaces an earlier `a != 1`.
  ///
  /// `isOrdered` is false for members that have been through one of the SDK's sets, and so come in no fixed order.
  private mutating func dictionary(_ members: [Int], of expansion: Expansion, isOrdered: Bool) {
    var written: [FieldPath: [SDKConstraint]] = [:]
    for member in members {
      guard case .constraint(let constraint) = expansion.items[member] else {
        return refuse("an AND inside an OR inside an AND, which it fails to flatten; multiply the ANDs out")
      }
      let earlier = written[constraint.path] ?? []
      let isReplaced = { (old: SDKConstraint) in
        old.name == nil || constraint.name == nil || old.name == constraint.name
      }
      let kept = earlier.filter { !isReplaced($0) } + [constraint]
      written[constraint.path] = kept
      let key = constraint.path.quoted
      let losesTest = earlier.contains { old in
        guard isReplaced(old), old != constraint else { return false }
        return !isOrdered || !constraint.implies(old, besides: placeholders)
      }
      if losesTest {
        let lost = isOrdered ? "lets this test replace an earlier one" : "keeps only one of the tests, by chance,"
        let remedy = constraint.name == "$ne" ? "; write NOT (key IN {…})" : ""
        log.report(.sdkOverwrites, "\(sdk.name) \(lost) on \(key)\(remedy).", at: constraint.origin)
      } else if kept.count(where: { behavior.addsToOneList($0.name) }) > 1 {
        let union = "sends two memberships of \(key) together, and Parse Server gives their union"
        log.report(.sdkMisreads, "\(sdk.name) \(union).", at: constraint.origin)
      }
    }
  }
}

/// The SDK's expansion to an OR of ANDs, with each distinct constraint or AND known by a number.
///
/// `a AND (b OR c)` has the two branches `a AND b` and `a AND c`.
private struct Expansion {
  /// What a number stands for: `a`, or `a AND b`.
  enum Item: Hashable {
    /// One test, such as `a == 1`.
    case constraint(SDKConstraint)
    /// An AND, by the numbers of its members: `[0, 1]` for the first two tests.
    case and([Int])
  }

  private(set) var items: [Item] = []
  private var numbers: [Item: Int] = [:]
  /// How many members the branches of one AND may have. Four branches never reach it, and the work stays linear.
  private let largestSize: Int

  init(_ condition: SDKAudit.Positive) { largestSize = 8 * condition.size + 1000 }

  func members(of item: Int) -> [Int] { if case .and(let members) = items[item] { members } else { [item] } }

  /// The numbers of a condition's branches. Nil if there are far more than the SDK takes.
  mutating func branches(of condition: SDKAudit.Positive) -> [Int]? {
    switch condition {
    case .constraint(let constraint): return [number(of: .constraint(constraint))]
    case .any(let parts):
      var all: [Int] = []
      var size = 0
      for part in parts {
        guard let branches = branches(of: part) else { return nil }
        all += branches
        size += branches.reduce(0) { $0 + members(of: $1).count }
        guard size <= largestSize else { return nil }
      }
      return all
    case .all(let parts):
      var product: [[Int]] = [[]]
      for part in parts {
        guard let branches = branches(of: part) else { return nil }
        let added = branches.only.map(members) ?? []
        let membersOfBranch = product[0].count + max(1, added.count)
        guard product.count * branches.count * membersOfBranch <= largestSize else { return nil }
        if branches.count == 1 {
          for index in product.indices { product[index] += added }
        } else {
          // Here the SDK leaves a branch that is an AND unflattened.
          product = product.flatMap { members in branches.map { members + [$0] } }
        }
      }
      return product.map { number(of: .and($0)) }
    }
  }

  private mutating func number(of item: Item) -> Int {
    if let known = numbers[item] { return known }
    numbers[item] = items.count
    items.append(item)
    return items.count - 1
  }
}

extension SDKAudit.Positive {
  fileprivate var size: Int {
    switch self {
    case .constraint: 1
    case .all(let parts), .any(let parts): parts.reduce(0) { $0 + $1.size }
    }
  }
}

extension SDKConstraint {
  /// Whether losing `other` to this one is sure to change nothing, as when `a > 5` replaces `a > 3`.
  fileprivate func implies(_ other: SDKConstraint, besides placeholders: Placeholders) -> Bool {
    guard case .value(let mine) = argument, case .value(let theirs) = other.argument,
      ![mine, theirs].contains(where: { $0.holds(where: placeholders.contains) })
    else { return false }
    if let inequality = Inequality(parseOperator: other.name ?? "") {
      return BinaryTest.ordered(inequality).holds(mine, theirs, options: []) == true
    }
    // `a == 5` implies `a != nil`, but not `a != 3`, since an array may hold both numbers.
    guard name == nil, mine != .null else { return false }
    switch other.name {
    case "$ne": return theirs == .null
    case "$exists": return theirs == true
    case "$in": return theirs.array?.contains(mine) == true
    default: return false
    }
  }
}
