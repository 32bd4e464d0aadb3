import WhereforeCore

/// Where the objects of one class are, in a database that was not made for Wherefore.
///
///     TableMapping(
///       "books", id: ColumnMapping("id", .integer), hasACL: false,
///       columns: [
///         "title": ColumnMapping("title", .text, isNullable: false),
///         "author": ColumnMapping("author_id", .integer, references: "Author"),
///       ])
public struct TableMapping: Hashable, Sendable {
  static let rowIdNames = ["rowid", "_rowid_", "oid"]

  let table: String
  let schema: String?
  /// Nil for a view, or a table in which no one column names a row.
  package var id: ColumnMapping?
  let hasACL: Bool
  package private(set) var relations: [String: RelationMapping] = [:]
  package internal(set) var columns: [String: ColumnMapping] = [:]
  /// The keys of the columns and the relations, in the order in which they are returned and printed.
  package private(set) var keys: [String] = []

  /// Creates a mapping.
  ///
  /// - Parameters:
  ///   - table: The table or view.
  ///   - schema: The PostgreSQL schema or attached SQLite database that holds it.
  ///   - id: The column that gives `objectId`. It must not hold NULL. Integers compare and sort as numbers.
  ///   - hasACL: Whether objects have an `ACL` key. If not, every viewer sees every row.
  ///   - columns: The column of each key. In the columns layout, once any is listed, a key that neither this list
  ///     nor the catalog has is refused, so that a query cannot reach the other columns. `createdAt` and `updatedAt`
  ///     must be listed.
  ///   - relations: Where the members of each to-many key are.
  public init(
    _ table: String, schema: String? = nil, id: ColumnMapping = ColumnMapping("objectId", .text), hasACL: Bool,
    columns: [String: ColumnMapping] = [:], relations: [String: RelationMapping] = [:]
  ) {
    self.init(withoutKeys: table, schema: schema, hasACL: hasACL)
    self.id = id
    self.columns = columns
    self.relations = relations
    keys = Set(columns.keys).union(relations.keys).inOrder { ExactString($0) < ExactString($1) }
  }

  init(withoutKeys table: String, schema: String?, hasACL: Bool) {
    self.table = table
    self.schema = schema
    self.hasACL = hasACL
  }

  func has(_ key: String) -> Bool { columns[key] != nil || relations[key] != nil }

  mutating func add(_ column: ColumnMapping, as key: String) {
    if !has(key) { keys.append(key) }
    columns[key] = column
  }

  mutating func add(_ relation: RelationMapping, as key: String) {
    if !has(key) { keys.append(key) }
    relations[key] = relation
  }

  /// Whether a key is a pointer whose column is a key too, as `author` is beside `author_id`.
  package func isSecondName(_ key: String) -> Bool {
    guard let link = columns[key], link.targetClass != nil else { return false }
    return columns.values.contains { $0.name == link.name && $0.targetClass == nil }
  }

  /// Whether the id is a column of the table that has no key of its own. SQLite's `rowid` is no column.
  package var hasUnlistedIdColumn: Bool {
    guard let id, !Self.rowIdNames.contains(id.name) else { return false }
    return !columns.values.contains { $0.name == id.name }
  }

  var catalogEntry: SchemaCatalog.Table {
    let all = id == nil ? keys : keys + ["objectId"]
    let listed = columns.isEmpty ? [] : all.map { ExactString($0) }
    return SchemaCatalog.Table(keys: Set(listed), hasNumberedIds: id?.type == .integer)
  }

  /// The type of each key that the mapping settles.
  var fields: [ExactString: FieldType] {
    var fields: [ExactString: FieldType] = [:]
    for (key, column) in columns where key != "objectId" {
      fields[ExactString(key)] = column.targetClass.map(FieldType.pointer) ?? column.type.fieldType
    }
    for (key, relation) in relations { fields[ExactString(key)] = relation.targetClass.map(FieldType.relation) }
    return fields
  }
}

/// The column that holds a key.
///
///     ColumnMapping("player_name", .text)
public struct ColumnMapping: Hashable, Sendable {
  /// How the database itself compares a column's text. Queries always go by bytes; this only picks the SQL for that.
  ///
  ///     ColumnMapping("email", .text, collation: .insensitive)
  @nonexhaustive public enum Collation: String, Sendable, CaseIterable {
    /// By bytes, as SQLite's `BINARY` and PostgreSQL's `C` do. A plain index then serves an order too.
    case binary
    /// So that different strings can be equal, as with `NOCASE`, `citext` or a nondeterministic collation.
    case insensitive
  }

  package let name: String
  package var type: SQLType
  var isNullable: Bool
  var collation: Collation?
  package var targetClass: String?

  /// Creates a mapping.
  ///
  /// - Parameters:
  ///   - name: The column.
  ///   - type: What it holds, and in which format.
  ///   - isNullable: False if it is `NOT NULL`, which lets a plain index serve an order and a cursor.
  ///   - collation: Nil for any that is not listed, such as that of a language.
  ///   - className: For a foreign key, the class whose ids it holds. A catalog may say this instead, with a Pointer.
  public init(
    _ name: String, _ type: SQLType, isNullable: Bool = true, collation: Collation? = nil,
    references className: String? = nil
  ) {
    self.name = name
    self.type = type
    self.isNullable = isNullable
    self.collation = collation
    self.targetClass = className
  }
}

/// Where the members of a to-many key are: in their own table, or listed in a join table.
///
///     RelationMapping(to: "Book", foreignKey: ColumnMapping("author_id", .integer))
public struct RelationMapping: Hashable, Sendable {
  /// What tells the members from the other rows of their table.
  enum Membership: Hashable {
    /// A column of their own: `books.author_id`.
    case foreignKey(in: String)
    /// A row in another table: `book_tags`.
    case joinTable(String, member: ColumnMapping)
  }

  let membership: Membership
  /// The column that holds the owner's id.
  let owner: ColumnMapping

  /// Creates a many-to-many from its join table, which is in its owner's schema, and that table's two columns of ids.
  ///
  ///     RelationMapping(
  ///       "book_tags", owner: ColumnMapping("book_id", .integer),
  ///       member: ColumnMapping("tag_id", .integer, references: "Tag"))
  ///
  /// With `references`, the members are the rows of that class that the join table names. Without, a catalog must give
  /// their class, and the table must list each pair once.
  public init(_ table: String, owner: ColumnMapping, member: ColumnMapping) {
    self.membership = .joinTable(table, member: member)
    self.owner = owner
  }

  /// Creates a to-many from the class of its members, and their column that points back to the owner.
  ///
  ///     RelationMapping(to: "Book", foreignKey: ColumnMapping("author_id", .integer))
  public init(to className: String, foreignKey: ColumnMapping) {
    self.membership = .foreignKey(in: className)
    self.owner = foreignKey
  }

  package var targetClass: String? {
    switch membership {
    case .foreignKey(let className): className
    case .joinTable(_, let member): member.targetClass
    }
  }
}
