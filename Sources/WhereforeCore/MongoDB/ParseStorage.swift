/// Reads the documents of one class, as Parse Server keeps them in MongoDB, as the objects that REST gives.
///
/// `{"_id":"p1","_p_team":"Team$t1","_rperm":["u1"]}` has an `objectId`, a pointer under `team`, and an `ACL`.
/// Any other key that starts with `_` is the server's own, and is left out. Those hold the secrets.
package struct ParseStorage: Sendable {
  /// The keys that REST has under other names.
  private static let renamed: [(stored: StaticString, name: StaticString)] = [
    ("_id", "objectId"), ("_created_at", "createdAt"), ("_updated_at", "updatedAt"), ("_expiresAt", "expiresAt"),
    ("_last_used", "lastUsed"), ("times_used", "timesUsed"),
  ]

  /// How the keys start that hold secrets.
  private static let secrets: [StaticString] = [
    "_hashed_password", "_password_history", "_session_token", "_auth_data_", "_perishable_token",
    "_email_verify_token",
  ]

  /// How the other keys start that mark a document as Parse Server's.
  private static let marks: [StaticString] = ["_created_at", "_updated_at", "_rperm", "_wperm", "_acl", "_p_"]

  /// Whether a schema describes the class.
  private let isDescribed: Bool
  /// The fields whose stored values do not show their type, and the Relations, which are not stored at all.
  private let fields: [(key: [UInt8], type: FieldType)]
  private let unguessable: Set<ValueType>

  /// With no `fields`, a value that may be of one of the `unguessable` types is an error. Others stay as stored.
  package init(fields: [ExactString: FieldType]? = nil, unguessable: Set<ValueType> = []) {
    isDescribed = fields != nil && fields?["_id"] == nil
    let needed = (fields ?? [:]).filter { $1.isRelation || [.geoPoint, .polygon, .file, .bytes].contains($1) }
    self.fields = needed.inOrder { $0.key < $1.key }.map { (Array($0.key.text.utf8), $0.value) }
    self.unguessable = isDescribed ? [] : unguessable
  }

  /// Whether a row with this top-level key may be in the storage form. It spares other rows a closer look.
  package func isHinted(by key: Bytes) -> Bool {
    if key.equals(Bytes(literal: "_id")) { return isDescribed }
    return Self.marks.contains(where: key.startsWith) || Self.isSecret(key)
  }

  /// Whether a top-level key is one that Parse Server keeps a secret under.
  package static func isSecret(_ key: Bytes) -> Bool { secrets.contains(where: key.startsWith) }

  /// Whether some text may show a secret, so that no diagnostic may quote it.
  package static func mayHoldSecret(_ text: Bytes) -> Bool {
    secrets.contains { text.offset(of: Bytes(literal: $0)) != nil }
  }

  /// Whether a row that was hinted at is in the storage form. Other programs write an `_id` too.
  package func holds(_ row: Cell) -> Bool {
    guard case .object(let members) = row, row.text(named: "_id") != nil else { return false }
    let hasObjectId = !row.member(named: Bytes(literal: "objectId")).isMissing
    let signs = members.filter { isHinted(by: $0.key) && !(hasObjectId && $0.key.equals(Bytes(literal: "_id"))) }
    // A timestamp that is plain text is no sign by itself.
    return signs.count > 1 || signs.contains { !$0.key.hasSuffix(Bytes(literal: "_at")) || $0.value.type == .date }
  }

  /// The same for a document that is already a value.
  package func holds(_ document: QueryObject, limits: QueryLimits) throws(QueryError) -> Bool {
    guard document.contains(where: { $0.key.withBytes(isHinted) }) else { return false }
    return try Arena.withTemporary { arena throws(QueryError) in
      holds(try Cell(.object(document), levels: limits.rowNesting, in: &arena))
    }
  }

  /// The object that a document stands for, once its Extended JSON is read. Its timestamps stay dates.
  package func object(from document: Cell, in arena: inout Arena) throws(QueryError) -> Cell {
    guard case .object(let stored) = document else { return document }
    var members = ArenaList<Cell.Member>()
    var pointers = ArenaList<Cell.Member>()
    for member in stored {
      if member.key.first != UInt8(ascii: "_"), !member.key.equals(Bytes(literal: "times_used")) {
        members.append(Cell.Member(key: member.key, value: try value(of: member, in: &arena)), in: &arena)
      } else if let name = Self.renamed.first(where: { member.key.equals(Bytes(literal: $0.stored)) })?.name {
        members.append(Cell.Member(key: Bytes(literal: name), value: member.value), in: &arena)
      } else if member.key.startsWith("_p_"), !member.value.isNil {
        let pointer = try Self.pointer(member, in: &arena)
        members.append(pointer, in: &arena)
        pointers.append(pointer, in: &arena)
      }
    }
    // A pointer that was created as null keeps that null under its plain name, and of two equal keys the last counts.
    if stored.contains(where: \.value.isNil) {
      for pointer in pointers.elements { members.append(pointer, in: &arena) }
    }
    for (key, type) in fields {
      guard case .relation(let className) = type else { continue }
      let mark = Cell(constant: ["__type": "Relation", "className": .string(className)], in: &arena)
      members.append(Cell.Member(key: arena.store(key), value: mark), in: &arena)
    }
    if let acl = Self.acl(of: document, in: &arena) {
      members.append(Cell.Member(key: Bytes(literal: "ACL"), value: acl), in: &arena)
    }
    return .object(members.elements)
  }

  /// The object that REST gives for a document, once its Extended JSON is read.
  package func restObject(from document: QueryObject, limits: QueryLimits) throws(QueryError) -> QueryObject {
    try Arena.withTemporary { arena throws(QueryError) in
      let stored = try Cell(.object(document), levels: limits.rowNesting, in: &arena).asRow
      return Self.restValue(of: try object(from: stored, in: &arena)).object ?? [:]
    }
  }

  /// An object from ``object(from:in:)`` as REST spells it, where a timestamp is plain text.
  package static func restValue(of object: Cell) -> QueryValue {
    guard var fields = QueryValue(object).object else { return QueryValue(object) }
    for key in ["createdAt", "updatedAt"] {
      if case .date(let date) = fields[key] { fields[key] = .string(date.description) }
    }
    return .object(fields)
  }

  /// The value of an ordinary key, as the type that the schema gives it.
  private func value(of member: Cell.Member, in arena: inout Arena) throws(QueryError) -> Cell {
    for type in unguessable where Self.read(member.value, as: type, in: &arena) != nil {
      let doubt = "The key \(member.key.text.quoted) may hold \(type.phrase), which only the schema can tell"
      throw QueryError(.schemaNeeded, "\(doubt); put _SCHEMA.json beside <Class>.json, or give --schema and --class.")
    }
    guard let field = fields.first(where: { $0.key.withUnsafeBufferPointer(member.key.equals) }) else {
      return member.value
    }
    return Self.read(member.value, as: field.type.valueType, in: &arena) ?? member.value
  }

  /// Nil if the value is not how that type is stored.
  private static func read(_ value: Cell, as type: ValueType, in arena: inout Arena) -> Cell? {
    switch (type, value) {
    case (.point, _): return place(value).map(Cell.point)
    case (.file, .string(let name)): return .file(Cell.pair(name, nil, in: &arena))
    case (.bytes, .string(let base64)): return Base64.decode(base64, in: &arena).map(Cell.bytes)
    case (.polygon, .object):
      guard value.text(named: "type")?.equals(Bytes(literal: "Polygon")) == true,
        case .array(let rings) = value.member(named: Bytes(literal: "coordinates")),
        case .array(let pairs) = rings.first
      else { return nil }
      let ring = pairs.compactMap(place)
      return ring.count == pairs.count && ring.openRing.count >= 3 ? .polygon(arena.store(ring)) : nil
    default: return nil
    }
  }

  /// MongoDB puts the longitude first.
  private static func place(_ value: Cell) -> Coordinate? {
    guard case .array(let pair) = value, pair.count == 2 else { return nil }
    return Coordinate(latitude: pair[1], longitude: pair[0])
  }

  /// Reads `"_p_team":"Team$t1"`.
  private static func pointer(_ member: Cell.Member, in arena: inout Arena) throws(QueryError) -> Cell.Member {
    guard case .string(let text) = member.value, let mark = text.firstIndex(of: UInt8(ascii: "$")) else {
      throw QueryError(.malformedRow, "The key \(member.key.text.quoted) must hold a pointer such as \"Team$t1\".")
    }
    let parts = Cell.pair(text.part(0..<mark), text.part(mark + 1..<text.count), in: &arena)
    return Cell.Member(key: member.key.part("_p_".utf8.count..<member.key.count), value: .pointer(parts))
  }

  /// The ACL that `_rperm` and `_wperm` list. Nil for a document that has neither.
  private static func acl(of document: Cell, in arena: inout Arena) -> Cell? {
    let readers = document.member(named: Bytes(literal: "_rperm"))
    let writers = document.member(named: Bytes(literal: "_wperm"))
    guard !readers.isNil || !writers.isNil else { return nil }
    func names(_ list: Cell) -> [ExactString] { QueryValue(list).children.compactMap(\.string).map { ExactString($0) } }
    let mayRead = names(readers)
    let mayWrite = names(writers)
    let rights = [("read", Set(mayRead)), ("write", Set(mayWrite))]
    let entries = (mayRead + mayWrite).uniqued().map { name -> (String, QueryValue) in
      let held = rights.filter { $0.1.contains(name) }
      return (name.text, .object(QueryObject(held.map { ($0.0, .bool(true)) })))
    }
    return Cell(constant: .object(QueryObject(entries)), in: &arena)
  }
}

extension UnsafeBufferPointer<UInt8> {
  fileprivate func startsWith(_ prefix: StaticString) -> Bool { hasPrefix(Bytes(literal: prefix)) }
}
