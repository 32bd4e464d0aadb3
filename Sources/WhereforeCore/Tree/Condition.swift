/// A test that each object passes or fails, however it was written.
///
///     let a = try Condition(format: "score > %d AND cheatMode == NO", arguments: [1000])
///     let b = try Condition(parseWhere: #"{"score":{"$gt":1000},"cheatMode":false}"#)
///     let c = Field("score") > 1000 && Field("cheatMode") == false
///     // a == b && b == c
///
/// Building a condition never throws. A mistake, such as a NaN or too much depth, is kept in the condition and thrown
/// by whatever is asked to run or write it.
public struct Condition: Sendable {
  package let node: Node
  package let size: TreeSize
  package let limits: QueryLimits
  /// What was noticed while reading it, to be reported when it is compiled.
  package var warnings: [QueryDiagnostic]
  /// The format string that the whole of it was read from, if there was one.
  package var format: SourceText?
  /// The stand-ins for its arguments, if a format string is being checked without them.
  package var placeholders: Placeholders
  /// Set while this is a clause of a typed condition that is still being built, as inside `Player.where { … }`.
  /// It is the number of typed conditions around that one, and tells when a sub-query reads an outer model.
  package var openDepth: Int?

  /// The error for a sub-query that reads an outer model, whose key would be taken for the inner object's key.
  package static var outerModelFault: QueryError {
    QueryError(.unsupportedForm, "A sub-query cannot read the model of a typed condition that encloses it.")
  }
}

// The initializers go through the memberwise one. Any other would build the value aside, and then copy it.
extension Condition {
  /// Checks a new tree against the limits.
  package init(checking node: Node, limits: QueryLimits) throws(QueryError) {
    self.init(node, size: try TreeSize(of: node, limits: limits), limits: limits)
  }

  /// Makes a clause, or keeps the reason why it cannot be made.
  package init(building clause: () throws(QueryError) -> Node) {
    do { try self.init(checking: try clause(), limits: QueryLimits()) } catch { self.init(fault: error) }
  }

  /// A condition that throws this error when it is run or written.
  package init(fault: QueryError) { self.init(.invalid(fault), size: TreeSize(), limits: QueryLimits()) }

  /// A tree that has been measured, and checked against the limits.
  package init(
    _ node: Node, size: TreeSize, limits: QueryLimits, warnings: [QueryDiagnostic] = [], format: SourceText? = nil,
    placeholders: Placeholders = .none
  ) {
    self.init(
      node: node, size: size, limits: limits, warnings: warnings, format: format, placeholders: placeholders,
      openDepth: nil)
  }

  package var fault: QueryError? { if case .invalid(let error) = node { error } else { nil } }

  /// The condition that every object passes: `TRUEPREDICATE`.
  public static let always = Condition { .constant(true) }

  /// The condition that no object passes: `FALSEPREDICATE`.
  public static let never = Condition { .constant(false) }

  /// Holds when every condition does, and so when there are none: `Condition.all([isActive, isAdult])`.
  public static func all(_ conditions: some Sequence<Condition>) -> Condition {
    joining(Array(conditions), into: Node.all(of:), absorbs: { $0.partsOfAll != nil })
  }

  /// Holds when at least one condition does, and so never when there are none: `Condition.any([isAdmin, isOwner])`.
  public static func any(_ conditions: some Sequence<Condition>) -> Condition {
    joining(Array(conditions), into: Node.any(of:), absorbs: { $0.partsOfAny != nil })
  }

  /// Holds when both do: `Field("score") > 1000 && Field("level") == 3`.
  public static func && (left: Condition, right: Condition) -> Condition { all([left, right]) }

  /// Holds when either does: `Field("score") > 1000 || Field("level") == 3`.
  public static func || (left: Condition, right: Condition) -> Condition { any([left, right]) }

  /// Holds for exactly the objects that `condition` does not, those with null or missing fields among them:
  /// `!(Field("score") > 1000)`.
  public static prefix func ! (condition: Condition) -> Condition {
    combining([condition], into: { .not($0[0]) }, absorbs: { _ in false })
  }

  private static func joining(_ parts: [Condition], into join: ([Node]) -> Node, absorbs: (Node) -> Bool) -> Condition {
    parts.only ?? combining(parts, into: join, absorbs: absorbs)
  }

  /// Puts the parts under one new node, and adds up their sizes instead of walking them again.
  /// `absorbs` tells which parts merge into that node, as an AND does into an AND.
  private static func combining(_ parts: [Condition], into join: ([Node]) -> Node, absorbs: (Node) -> Bool) -> Condition
  {
    let faults = parts.compactMap(\.fault)
    guard faults.isEmpty else {
      let diagnostics = faults.flatMap(\.diagnostics)
      return Condition(fault: QueryError(Array(diagnostics.prefix(100))))
    }
    var size = TreeSize(nodes: 1)
    for part in parts {
      let isAbsorbed = absorbs(part.node)
      size.include(part.size, atDepth: isAbsorbed ? 0 : 1)
      if isAbsorbed { size.nodes -= 1 }
    }
    // A part read under the caller's own limits passes them on.
    let limits = parts.first { $0.limits != QueryLimits() }?.limits ?? QueryLimits()
    do { try size.check(against: limits) } catch { return Condition(fault: error) }
    var whole = Condition(join(parts.map(\.node)), size: size, limits: limits)
    whole.warnings = parts.flatMap(\.warnings)
    whole.openDepth = parts.lazy.compactMap(\.openDepth).min()
    return whole
  }
}

extension Condition: Hashable {
  /// Whether both have the same clauses in the same order: `(a && b) == .all([a, b])`.
  public static func == (left: Self, right: Self) -> Bool { left.node == right.node }

  /// Hashes the clauses, as for a `Set<Condition>`.
  public func hash(into hasher: inout Hasher) { hasher.combine(node) }
}
