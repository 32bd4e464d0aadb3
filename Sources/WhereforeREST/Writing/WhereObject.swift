import WhereforeCore

/// Lays the clauses of an AND out as one `where` object. What cannot safely share it goes into `$and`.
///
/// `a > 1 AND a < 5` is `{"a":{"$gt":1,"$lt":5}}`, but `a > 1 AND a > 2` is `{"a":{"$gt":1},"$and":[{"a":{"$gt":2}}]}`.
struct WhereObject {
  /// With more fields than this, a key is looked up in `positions` and not searched for.
  private static let mostSearchedFields = 16

  /// The keys so far, each with what stands under it.
  private var fields: [QueryObject.Member] = []
  /// The indexes in `fields` of the keys that can take no further constraint.
  private var closedFields: Set<Int> = []
  /// The index in `fields` of each key. It is empty while there are few fields.
  private var positions: [ExactString: Int] = [:]
  /// The branches of the object's `$or`.
  private var alternatives: [Clause]?
  /// The branches of the object's `$nor`.
  private var excluded: [QueryValue] = []
  /// The branches of the object's `$and`.
  private var overflow: [QueryValue] = []
  /// Whether the object's one `$nor` is spoken for, by a NOT or by a constraint that the server rewrites to one.
  private var isNorTaken: Bool
  private let hasRelation: Bool

  static func json(_ clause: Clause) -> QueryValue {
    switch clause {
    case .constant(let truth): return truth ? [:] : ["objectId": ["$in": []]]
    case .any(let branches): return ["$or": .array(branches.map(json))]
    case .relatedTo(let operand, _): return ["$relatedTo": operand]
    case .all(let parts):
      return parts.contains(where: \.holdsRelatedTo) ? json(relating: parts) : json(sharing: parts)
    case .not, .constraint: return json(sharing: [clause])
    }
  }

  /// The server finds a `$relatedTo` only in an object with no `$or`, `$and` or `$nor` beside it.
  private static func json(relating parts: [Clause]) -> QueryValue {
    let related = parts.filter(\.holdsRelatedTo)
    let rest = json(sharing: parts.filter { !$0.holdsRelatedTo }).object ?? [:]
    let canShare = ["$or", "$and", "$nor", "objectId"].allSatisfy { rest[$0] == nil }
    if case .relatedTo(let operand, _) = related.only, canShare {
      return .object(QueryObject([("$relatedTo", operand)] + rest.map { ($0.key, $0.value) }))
    }
    var branches = related.map(json)
    if !rest.isEmpty { branches.append(.object(rest)) }
    return ["$and": .array(branches)]
  }

  private static func json(sharing parts: [Clause]) -> QueryValue {
    var object = WhereObject(
      isNorTaken: parts.contains(where: \.needsNor), hasRelation: parts.contains(where: \.isRelation))
    object.fields.reserveCapacity(parts.count)
    for part in parts { object.add(part) }
    if let alternatives = object.alternatives { object.add("$or", alternatives.map(json)) }
    if !object.excluded.isEmpty { object.add("$nor", object.excluded) }
    if !object.overflow.isEmpty { object.add("$and", object.overflow) }
    return .object(QueryObject(distinct: object.fields))
  }

  private init(isNorTaken: Bool, hasRelation: Bool) {
    self.isNorTaken = isNorTaken
    self.hasRelation = hasRelation
  }

  private mutating func add(_ clause: Clause) {
    switch clause {
    case .any(let branches) where alternatives == nil: alternatives = branches
    case .not(.constraint(let constraint)): excluded.append([constraint.key: constraint.json])
    case .not(let inner): excluded.append(Self.json(inner))
    case .constraint(let constraint) where constraint.avoidsIndex:
      excluded.append(["$nor": [[constraint.key: constraint.json]]])
    case .constraint(let constraint): if !place(constraint) { overflow.append([constraint.key: constraint.json]) }
    case .constant, .all, .any, .relatedTo: overflow.append(Self.json(clause))
    }
  }

  /// Adds `$or`, `$nor` or `$and`. A field of that name has been refused, and gives way.
  private mutating func add(_ connective: ExactString, _ branches: [QueryValue]) {
    if let position = position(of: connective) {
      fields[position].value = .array(branches)
    } else {
      fields.append(QueryObject.Member(key: connective, value: .array(branches)))
    }
  }

  @inline(__always) private func position(of key: ExactString) -> Int? {
    positions.isEmpty ? fields.indices.first { fields[$0].key == key } : positions[key]
  }

  /// Puts a constraint under its key in this object. False if it cannot safely stand there.
  @inline(__always) private mutating func place(_ constraint: FieldConstraint) -> Bool {
    let key = ExactString(constraint.key)
    // The server turns a test on a Relation into one on `objectId`.
    if hasRelation, key == "objectId" { return false }
    if let position = position(of: key) { return merge(constraint, at: position) }
    if constraint.becomesNor {
      guard !isNorTaken else { return false }
      isNorTaken = true
    }
    if constraint.isClosed { closedFields.insert(fields.count) }
    fields.append(QueryObject.Member(key: key, value: constraint.json))
    if fields.count > Self.mostSearchedFields {
      for position in positions.count..<fields.count { positions[fields[position].key] = position }
    }
    return true
  }

  /// Adds a constraint to those on its key, unless one of them would be lost or misread.
  ///
  /// Equalities gather in `$all`: `tags == 'a' AND tags == 'b'` is `{"$all":["a","b"]}`.
  @inline(never) private mutating func merge(_ constraint: FieldConstraint, at position: Int) -> Bool {
    guard !closedFields.contains(position), !constraint.isClosed, var mine = fields[position].value.asOperators,
      let theirs = constraint.json.asOperators
    else { return false }
    func element(_ value: QueryValue?) -> QueryValue? {
      [.boolean, .number, .string].contains(value?.type) ? value : nil
    }
    if let added = element(theirs["$eq"]), var all = element(mine["$eq"]).map({ [$0] }) ?? mine["$all"]?.array {
      // Dropping the other references first lets a long list grow in place.
      fields[position].value = .null
      mine["$eq"] = nil
      mine["$all"] = nil
      all.append(added)
      mine["$all"] = .array(all)
    } else {
      guard theirs.allSatisfy({ mine[$0.key] == nil }) else { return false }
      for (name, operand) in theirs { mine[name] = operand }
    }
    fields[position].value = .object(mine)
    return true
  }
}

extension Clause {
  fileprivate var needsNor: Bool {
    switch self {
    case .constraint(let constraint): constraint.avoidsIndex
    case .not: true
    case .constant, .all, .any, .relatedTo: false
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

  /// Whether this cannot share its key. A bare object cannot, since it would be taken for operators.
  fileprivate var isClosed: Bool { if case .bare(.object) = form { true } else { isAlone } }
}

extension QueryValue {
  /// What stands under a key, as operators. A bare value becomes `$eq` only where that is known to mean the same.
  fileprivate var asOperators: QueryObject? {
    if case .object(let operators) = self { return operators }
    return [.null, .boolean, .number, .string, .date].contains(type) ? QueryObject(key: "$eq", value: self) : nil
  }
}
