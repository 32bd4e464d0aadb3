import Wherefore

// The members of Relations, which are rows of their own.
extension StoreWriter {
  /// Adds rows to a Relation, each the id of an owner and the id of a member.
  package func relate(_ links: [(owner: String, member: String)], in join: JoinClass) throws {
    guard !links.contains(where: { $0.owner.utf8.contains(0) || $0.member.utf8.contains(0) }) else {
      throw QueryError(.unstorableObject, "An id in the Relation \(join.key.text.quoted) holds the character U+0000.")
    }
    let sql = "INSERT OR IGNORE INTO members_\(try relationId(of: join)) VALUES (?, ?)"
    for link in links { try connection.execute(sql, .text(link.owner), .text(link.member)) }
    log?.note(Topic(join))
  }

  func setMembers(_ members: [String], key: String, of owner: ObjectPointer) throws {
    let join = JoinClass(key: key, owner: owner.className)
    try removeMembers(of: owner.objectId, in: try relationId(of: join))
    try relate(members.map { (owner.objectId, $0) }, in: join)
  }

  func removeMembers(of owner: String, in relation: Int64) throws {
    try changeMembers(of: relation, by: "DELETE FROM members_\(relation) WHERE owningId = ?", [.text(owner)])
  }

  /// Runs a statement that deletes or updates some rows of a Relation.
  func changeMembers(of relation: Int64, by sql: String, _ bindings: [SQLBinding] = []) throws {
    try connection.execute(sql, bindings)
    guard let log, connection.changes > 0 else { return }
    for (join, id) in directory.relations where id == relation { log.note(Topic(join)) }
  }

  /// Empties those of an object's Relations whose keys it no longer has.
  func removeMembers(ofOwner objectId: String, in table: ClassTable, where isGone: (ExactString) -> Bool) throws {
    for (join, relation) in directory.relations(of: table.name) where isGone(join.key) {
      try removeMembers(of: objectId, in: relation)
    }
  }
}
