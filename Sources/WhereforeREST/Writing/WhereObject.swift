import WhereforeCore

/// Lays the clauses of an AND out as one `where` object. What cannot safely share it goes into `$and`.
struct WhereObject {
  private var fields: [FieldConstraint] = []
  /// Kept only once there are too many fields to search.
  private var positions: [String: Int] = [:]
  private var alternatives: [Clause]?
  private var excluded: [QueryValue] = []
  private var overflow: [QueryValue] = []
  /// The server rewrites `$containedBy` to a `$nor`, of which an object can hold only one.
  private var hasContainedBy = false
  private let usesNor: Bool
  private let hasRelation: Bool

  static func json(_ clause: Clause) -> QueryValue {
    switch clause {
    case .constant(let truth): return truth ? [:] : ["objectId": ["$in": []]]
    case .any(let branches): return ["$or": .array(branches.map(json))]
    case .relatedTo(let operand, _): return ["$relatedTo": operand]
    case .all(let parts):
      return parts.contains { $0.contains(where: \.isRelatedTo) } ? json(relating: parts) : json(sharing: parts)
    case .not, .constraint: return json(sharing: [clause])
    }
  }

  /// The server finds a `$relatedTo` only in an object with no `$or`, `$and` or `$nor` beside it.
  private static func json(relating parts: [Clause]) -> QueryValue {
    let related = parts.filter { $0.contains(where: \.isRelatedTo) }
    let rest = json(sharing: parts.filter { !$0.contains(where: \.isRelatedTo) }).object ?? [:]
    if case .relatedTo(let operand, _) = related.only,
      ["$or", "$and", "$nor", "objectId"].allSatisfy({ rest[$0] == nil })
    {
      return .object(QueryObject([("$relatedTo", operand)] + rest.map { ($0.key, $0.value) }))
    }
    return ["$and": .array(related.map(json) + (rest.isEmpty ? [] : [.object(rest)]))]
  }

  private static func json(sharing parts: [Clause]) -> QueryValue {
    var object = WhereObject(
      usesNor: parts.contains(where: \.needsNor), hasRelation: parts.contains(where: \.isRelation))
    object.fields.reserveCapacity(parts.count)
    for part in parts { object.add(part) }
    var members = object.fields.map { ($0.key, $0.json) }
    if let alternatives = object.alternatives { members.append(("$or", .array(alternatives.map(json)))) }
    if !object.excluded.isEmpty { members.append(("$nor", .array(object.excluded))) }
    if !object.overflow.isEmpty { members.append(("$and", .array(object.overflow))) }
    return .object(QueryObject(members))
  }

  private init(usesNor: Bool, hasRelation: Bool) { (self.usesNor, self.hasRelation) = (usesNor, hasRelation) }

  private mutating func add(_ clause: Clause) {
    switch clause {
    case .any(let branches) where alternatives == nil: alternatives = branches
    case .not(.constraint(let constraint)): excluded.append([constraint.key: constraint.json])
    case .not(let inner): excluded.append(Self.json(inner))
    case .constraint(let constraint) where constraint.avoidsIndex:
      excluded.append(["$nor": [[constraint.key: constraint.json]]])
    case .constraint(let constraint): if !place(constraint) { overflow.append([constraint.key: constraint.json]) }
    default: overflow.append(Self.json(clause))
    }
  }

  private mutating func place(_ constraint: FieldConstraint) -> Bool {
    // The server turns a test on a Relation into one on `objectId`.
    if hasRelation, constraint.key == "objectId" { return false }
    let position =
      positions.isEmpty ? fields.indices.first { fields[$0].key == constraint.key } : positions[constraint.key]
    if let position { return fields[position].merge(constraint) }
    if constraint.isAlone, constraint.operators?["$containedBy"] != nil {
      guard !usesNor, !hasContainedBy else { return false }
      hasContainedBy = true
    }
    fields.append(constraint)
    if fields.count > 16 {
      for position in positions.count..<fields.count { positions[fields[position].key] = position }
    }
    return true
  }
}

extension Clause {
  fileprivate var needsNor: Bool {
    if case .constraint(let constraint) = self {
      constraint.avoidsIndex
    } else if case .not = self {
      true
    } else {
      false
    }
  }
}

extension FieldConstraint {
  fileprivate var json: QueryValue {
    switch form {
    case .bare(let value): value
    case .operators(let operators): .object(operators)
    }
  }

  /// A bare value becomes `$eq` only where that is known to mean the same.
  fileprivate var operators: QueryObject? {
    switch form {
    case .operators(let operators): operators
    case .bare(let value): [.null, .boolean, .number, .string, .date].contains(value.type) ? ["$eq": value] : nil
    }
  }

  /// Adds another constraint on the same key, unless one of them would be lost or misread.
  fileprivate mutating func merge(_ other: FieldConstraint) -> Bool {
    guard !isAlone, !other.isAlone, var mine = operators, let theirs = other.operators else { return false }
    func element(_ value: QueryValue?) -> QueryValue? {
      [.boolean, .number, .string].contains(value?.type) ? value : nil
    }
    if let added = element(theirs["$eq"]), var all = element(mine["$eq"]).map({ [$0] }) ?? mine["$all"]?.array {
      // Dropping the other references first lets a long list grow in place.
      (form, mine["$eq"], mine["$all"]) = (.bare(.null), nil, nil)
      all.append(added)
      mine["$all"] = .array(all)
    } else {
      guard theirs.allSatisfy({ mine[$0.key] == nil }) else { return false }
      for (name, operand) in theirs { mine[name] = operand }
    }
    form = .operators(mine)
    return true
  }
}
