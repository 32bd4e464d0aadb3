import WhereforeCore

/// A table as a database's own catalog describes it.
struct FoundTable {
  /// A column that refers to another table: `author_id REFERENCES authors (id)`.
  struct ForeignKey {
    let column: ColumnMapping
    let table: String
    let targetColumn: String?
  }

  let name: String
  var columns: [ColumnMapping] = []
  var primaryKey: [String] = []
  /// What names a row where the primary key cannot, as SQLite's `rowid` does.
  var spareId: ColumnMapping?
  var foreignKeys: [ForeignKey] = []

  func column(_ name: String?) -> ColumnMapping? { columns.first { $0.name == name } }

  var id: ColumnMapping? {
    guard let key = column(primaryKey.only), key.type.holdsIds, !key.isNullable else { return spareId }
    return key
  }
}

extension SQLLayout {
  /// The layout in which each table is a class, each column a key, and each foreign key a link in both directions.
  init(found tables: [FoundTable]) {
    var builder = LayoutBuilder(tables)
    let links = tables.map(builder.links(from:))
    for link in links.joined() { builder.addToOne(link) }
    for link in links.joined() { builder.addToMany(link, among: links.joined()) }
    for (table, links) in zip(tables, links) where links.count == 2 && table.onlyJoins(links) {
      builder.addManyToMany(from: links[0], to: links[1])
      builder.addManyToMany(from: links[1], to: links[0])
    }
    self.init(documentColumn: nil, mappings: builder.mappings, isWhole: true)
  }
}

/// A foreign key that holds the ids of another class: `books.author_id`, to `authors`.
private struct FoundLink {
  let source: String
  let column: ColumnMapping
  let target: String

  /// The column as one that holds the target's ids.
  var reference: ColumnMapping {
    var reference = column
    reference.targetClass = target
    return reference
  }
}

/// Names the keys. A column always keeps its own name, and a link takes the first of its names that is free.
private struct LayoutBuilder {
  private(set) var mappings: [String: TableMapping] = [:]

  init(_ tables: [FoundTable]) {
    for table in tables {
      var mapping = TableMapping(withoutKeys: table.name, schema: nil, hasACL: table.column("ACL") != nil)
      mapping.id = table.id
      for column in table.columns {
        // The key `objectId` is the row's id, whichever column that is.
        let isDisplaced = column.name == "objectId" && table.id?.name != "objectId"
        mapping.add(column, as: isDisplaced ? "objectId_" : column.name)
      }
      mappings[table.name] = mapping
    }
  }

  func links(from table: FoundTable) -> [FoundLink] {
    var linked: Set<String> = []
    return table.foreignKeys.compactMap { key in
      guard let id = mappings[key.table]?.id, key.targetColumn == id.name else { return nil }
      guard key.column.type.holdsIds, linked.insert(key.column.name).inserted else { return nil }
      return FoundLink(source: table.name, column: key.column, target: key.table)
    }
  }

  /// `author_id` gives `author`. A column with no such ending, or whose shorter name is taken, is the link itself.
  mutating func addToOne(_ link: FoundLink) {
    let name = link.column.name.withoutIdEnding
    let key = isFree(name, in: link.source) ? name : link.column.name
    if key != "objectId" { mappings[link.source]?.add(link.reference, as: key) }
  }

  /// `books` for the authors, or `books_by_author` and `books_by_editor` if the books point to them twice.
  mutating func addToMany(_ link: FoundLink, among links: some Sequence<FoundLink>) {
    let isOnly = links.count { $0.source == link.source && $0.target == link.target } == 1
    let names = (isOnly ? [link.source] : []) + ["\(link.source)_by_\(link.column.name.withoutIdEnding)"]
    add(RelationMapping(to: link.source, foreignKey: link.column), to: link.target, asFirstFreeOf: names)
  }

  /// `tags` for the books, or `tags_by_book_tags` if that is taken. A table that joins a class to itself gives a
  /// name for each direction, such as `friendships_friend`.
  mutating func addManyToMany(from owner: FoundLink, to member: FoundLink) {
    let names =
      owner.target == member.target
      ? ["\(owner.source)_\(member.column.name.withoutIdEnding)"]
      : [member.target, "\(member.target)_by_\(owner.source)"]
    let relation = RelationMapping(owner.source, owner: owner.column, member: member.reference)
    add(relation, to: owner.target, asFirstFreeOf: names)
  }

  private mutating func add(_ relation: RelationMapping, to className: String, asFirstFreeOf names: [String]) {
    guard let key = names.first(where: { isFree($0, in: className) }) else { return }
    mappings[className]?.add(relation, as: key)
  }

  private func isFree(_ key: String, in className: String) -> Bool {
    mappings[className]?.has(key) == false && SchemaCatalog.standardFields[ExactString(key)] == nil
  }
}

extension FoundTable {
  /// Whether the table is there to join two others: the pair is its key, or it has nothing else but an id and times.
  fileprivate func onlyJoins(_ links: [FoundLink]) -> Bool {
    let pair = Set(links.map(\.column.name))
    let usual = ["id", "created_at", "updated_at", "inserted_at", "createdAt", "updatedAt"]
    return Set(primaryKey) == pair || columns.allSatisfy { pair.contains($0.name) || usual.contains($0.name) }
  }
}

extension String {
  /// `author` for `author_id`, `authorId` and `authorID`.
  var withoutIdEnding: String {
    let ending = ["_id", "_ID", "_Id", "Id", "ID"].first { hasSuffix($0) && count > $0.count }
    // The `ID` of `VALID` is no word of its own.
    guard let ending, ending != "ID" || dropLast(2).last?.isUppercase == false else { return self }
    return String(dropLast(ending.count))
  }
}
