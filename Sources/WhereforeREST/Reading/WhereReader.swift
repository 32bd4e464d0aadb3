import WhereforeCore

/// Reads Parse's `where` JSON as a query tree: `{"score":{"$gt":1000}}` becomes `score > 1000`.
///
/// It takes any spelling that has a meaning, even one that Parse Server would reject or misread. ``ServerAudit``
/// reports those.
struct WhereReader {
  let limits: QueryLimits
  var log = DiagnosticLog()

  static func condition(_ json: JSON, limits: QueryLimits) throws(QueryError) -> Condition {
    var reader = WhereReader(limits: limits)
    let node = reader.read(json)
    try reader.log.finish()
    return try Condition(checking: node, limits: limits)
  }

  static func invalid(_ message: String, at origin: Origin) -> QueryError {
    QueryError(.invalidWhere, message, at: origin)
  }

  mutating func read(_ json: JSON) -> Node {
    guard let members = json.members else {
      log.report(.invalidWhere, "A condition must be a JSON object.", at: json.origin)
      return .constant(false)
    }
    var nodes: [Node] = []
    for member in members where !log.isFull {
      do {
        nodes.append(try read(member))
      } catch {
        log.add(error.diagnostics)
      }
    }
    return .all(of: nodes)
  }

  private mutating func read(_ member: JSON.Member) throws(QueryError) -> Node {
    switch member.key {
    case "$and": return .all(of: try branches(of: member))
    case "$or": return .any(of: try branches(of: member))
    case "$nor": return .not(.any(of: try branches(of: member)))
    case "$relatedTo": return try Self.relatedTo(member)
    default:
      guard !member.isOperator else {
        throw Self.unknownOperator(member, among: ["$and", "$or", "$nor", "$relatedTo"])
      }
      return try field(member)
    }
  }

  private mutating func branches(of member: JSON.Member) throws(QueryError) -> [Node] {
    guard let elements = member.value.elements else {
      throw Self.invalid("\(member.key) needs an array of conditions.", at: member.origin)
    }
    var nodes: [Node] = []
    for element in elements { nodes.append(read(element)) }
    return nodes
  }

  private static func relatedTo(_ member: JSON.Member) throws(QueryError) -> Node {
    guard let owner = try member.value["object"]?.value().pointer, let key = member.value["key"]?.string,
      member.value.members?.count == 2
    else { throw invalid("$relatedTo needs an object, which is a Pointer, and a key.", at: member.origin) }
    return .related(owner: owner, key: ExactString(key), member.origin)
  }

  private mutating func field(_ member: JSON.Member) throws(QueryError) -> Node {
    let path = try FieldPath(dotted: member.key, at: member.keyOrigin)
    guard let members = member.value.members, members.contains(where: \.isOperator) else {
      return .compare(path, .equal, try Self.constant(member.value), at: member.origin)
    }
    var nodes: [Node] = []
    if let plain = members.first(where: { !$0.isOperator }) {
      // An SDK writes a pointer and later constraints on its key into one object.
      guard member.value["__type"] != nil else {
        throw Self.invalid("The key \(plain.key.quoted) stands among operators, but is not one.", at: plain.keyOrigin)
      }
      let value = try Self.constant(member.value.keeping { !$0.isOperator })
      nodes.append(.compare(path, .equal, value, at: member.origin))
    }
    for constraint in members where constraint.isOperator {
      let origin = members.count == 1 ? member.origin : constraint.origin
      if let node = try read(constraint, among: member.value, on: path, at: origin) { nodes.append(node) }
    }
    return .all(of: nodes)
  }

  /// A value to compare with.
  static func constant(_ json: JSON) throws(QueryError) -> QueryValue {
    let value = try json.value()
    if let type = value.object?["__type"]?.string {
      let advice =
        type == "Object"
        ? "an object is compared by its Pointer" : "the types are Date, Pointer, Bytes, File, GeoPoint and Polygon"
      throw invalid("A value of __type \(type.quoted) cannot be compared; \(advice).", at: json.origin)
    }
    if let misplaced = json.members?.first(where: { $0.key == "$regex" || $0.key == "$relativeTime" }) {
      throw invalid("\(misplaced.key) has no meaning in this place.", at: misplaced.keyOrigin)
    }
    return value
  }

  static func unknownOperator(_ member: JSON.Member, among known: [String]) -> QueryError {
    let advice = [
      "$not": " Negate with {\"$nor\":[…]}.", "$size": " Test a length with $exists on an index, such as \"tags.2\".",
      "$near": " Use $nearSphere.", "$like": " Use $regex.", "$between": " Use $gte and $lte.",
    ]
    let hint = advice[member.key] ?? Spelling.hint(for: member.key, among: known)
    return QueryError(
      .unknownOperator, "Parse has no operator \(member.key.quoted) in this place.\(hint)", at: member.keyOrigin)
  }
}

extension JSON.Member {
  var isOperator: Bool { key.utf8.first == UInt8(ascii: "$") }
}

extension Condition {
  /// Reads the text of a `where`, such as `{"score":{"$gt":1000}}`.
  package init(parseWhere source: SourceText, limits: QueryLimits) throws(QueryError) {
    try self.init(parseWhere: try JSONReader.read(query: source, limits: limits), limits: limits)
  }

  /// Reads a `where` that is a part of some larger JSON.
  package init(parseWhere json: JSON, limits: QueryLimits) throws(QueryError) {
    self = try WhereReader.condition(json, limits: limits)
  }
}
