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
  }

  func setMembers(_ members: [String], key: String, of owner: ObjectPointer) throws {
    let join = JoinClass(key: key, owner: owner.className)
    try removeMembers(of: owner.objectId, in: try relationId(of: join))
    try relate(members.map { (owner.objectId, $0) }, in: join)
  }

  func removeMembers(of owner: String, in relation: Int64) throws {
    try connection.execute("DELETE FROM members_\(relation) WHERE owningId = ?", .text(owner))
  }

  /// Empties those of an object's Relations whose keys it no longer has.
  func removeMembers(ofOwner objectId: String, in table: ClassTable, where isGone: (ExactString) -> Bool) throws {
    for (join, relation) in directory.relations(of: table.name) where isGone(join.key) {
      try removeMembers(of: objectId, in: relation)
    }
  }
}

/// The rows that one import brings for a Relation. They are as old as the copy of their owner that came with them.
package final class RelationImport {
  /// Whose earlier members go, besides those of an owner that came as a later copy.
  package enum Scope {
    case laterOwners
    /// Also each owner that the import has, or names in a row.
    case importedOwners
    case everyOwner
  }

  private let join: JoinClass
  private let scope: Scope
  private let writer: StoreWriter
  private let owners: ClassTable
  private var emptied: Set<ExactString> = []

  /// To be made before the owners are pinned.
  package init(_ join: JoinClass, replacing scope: Scope, writer: StoreWriter) throws {
    self.join = join
    self.scope = scope
    self.writer = writer
    owners = try writer.table(of: join.owner.text)
    owners.ages = owners.ages ?? [:]
  }

  /// To be called once the owners are pinned.
  package func begin() throws {
    let relation = try writer.relationId(of: join)
    for owner in try writer.connection.rows("SELECT DISTINCT owningId FROM members_\(relation)", [], { $0.text(0) }) {
      let age = owners.ages?[ExactString(owner)]
      let isReplaced = age == .later || scope == .everyOwner || scope == .importedOwners && age != nil
      if isReplaced, age != .older { try empty(owner) }
    }
  }

  package func add(_ links: [(owner: String, member: String)]) throws {
    let current = links.filter { owners.ages?[ExactString($0.owner)] != .older }
    for link in current where scope == .importedOwners { try empty(link.owner) }
    try writer.relate(current, in: join)
  }

  private func empty(_ owner: String) throws {
    guard emptied.insert(ExactString(owner)).inserted else { return }
    try writer.removeMembers(of: owner, in: try writer.relationId(of: join))
  }
}
