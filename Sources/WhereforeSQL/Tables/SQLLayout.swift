import WhereforeCore

/// How objects are kept in tables.
///
/// By default a class is a table of the same name, and a Relation is a table `_Join:<key>:<Class>`.
/// A ``TableMapping`` fits a class to a table that you already have.
///
///     try query.sql(.sqlite, layout: .document(column: "body"), as: .ignoringACLs)
public struct SQLLayout: Sendable {
  /// Nil in the columns layout.
  let documentColumn: String?
  private let mappings: [String: TableMapping]
  /// For a store, which names its own tables.
  package var tables: (any TableDirectory)?

  /// A column for each top-level key. `tables` has the mappings, by class name.
  public static func columns(_ tables: [String: TableMapping] = [:]) -> SQLLayout {
    SQLLayout(documentColumn: nil, mappings: tables)
  }

  /// An id column, and one column that holds the whole object in REST JSON. `tables` has the mappings, by class name;
  /// a key that is mapped to a column is read from there.
  public static func document(column: String = "doc", _ tables: [String: TableMapping] = [:]) -> SQLLayout {
    SQLLayout(documentColumn: column, mappings: tables)
  }

  /// Whether a row's JSON may hold an included object in place of a pointer. A store keeps none.
  var mayHoldIncludedObjects: Bool { tables == nil }

  /// Whether a row's JSON may spell a date or a key in any of its ways. A store has one spelling for each.
  var mayHoldForeignJSON: Bool { tables == nil }

  func mapping(for className: String) -> TableMapping? { mappings[className] }

  /// Whether SQL can tell a key's type without a schema: from the document, or from its column's mapping.
  package func showsTypes(of className: String) -> Bool {
    documentColumn != nil || mappings[className]?.columns.isEmpty == false
  }

  func tableName(for className: String) -> String { tables?.table(for: className) ?? className }

  func joinTableName(key: String, of className: String) -> String {
    tables?.joinTable(key: key, of: className) ?? JoinClass(key: key, owner: className).name
  }
}

/// The tables of a database that has one, perhaps empty, for every class and Relation: `objects_1` for `Player`.
package protocol TableDirectory: Sendable {
  func table(for className: String) -> String
  func joinTable(key: String, of className: String) -> String
  /// Whether members were ever set for a key.
  func hasRelation(_ join: JoinClass) -> Bool
  /// A SELECT of the `id` of at least those rows that pass a field test, if an index can find them.
  func candidates(passing test: ValueTest, at path: FieldPath, in className: String) -> Fragment?
}

/// Where the objects of one class are, in a database that was not made for Wherefore.
///
///     TableMapping(
///       "players", id: ColumnMapping("id", .uuid),
///       columns: ["name": ColumnMapping("full_name", .text), "tags": ColumnMapping("tags", .array(of: .text))])
public struct TableMapping: Sendable {
  let table: String
  let schema: String?
  let id: ColumnMapping
  let hasACL: Bool
  let columns: [String: ColumnMapping]
  let relations: [String: RelationMapping]

  /// Creates a mapping.
  ///
  /// - Parameters:
  ///   - table: The table or view.
  ///   - schema: The PostgreSQL schema or attached SQLite database that holds it.
  ///   - id: The column that gives `objectId`. It must not hold NULL.
  ///   - hasACL: Whether objects have an `ACL` key. If not, every viewer sees every row.
  ///   - columns: The column of each key. In the columns layout, once any is listed, a key that neither this list
  ///     nor the catalog has is refused, so that a query cannot reach the other columns. `createdAt` and `updatedAt`
  ///     must be listed.
  ///   - relations: The join table of each Relation key.
  public init(
    _ table: String, schema: String? = nil, id: ColumnMapping = ColumnMapping("objectId", .text), hasACL: Bool,
    columns: [String: ColumnMapping] = [:], relations: [String: RelationMapping] = [:]
  ) {
    self.table = table
    self.schema = schema
    self.id = id
    self.hasACL = hasACL
    self.columns = columns
    self.relations = relations
  }
}

/// The column that holds a key.
///
///     ColumnMapping("player_name", .text)
public struct ColumnMapping: Sendable {
  let name: String
  let type: SQLType

  /// Creates a mapping. If the catalog says that the key is a Pointer, the column holds the id that it points to.
  public init(_ name: String, _ type: SQLType) {
    self.name = name
    self.type = type
  }
}

/// The join table that holds a Relation.
///
///     RelationMapping("members", owner: ColumnMapping("team_id", .uuid), member: ColumnMapping("user_id", .uuid))
public struct RelationMapping: Sendable {
  let table: String
  let owner: ColumnMapping
  let member: ColumnMapping

  /// Creates a mapping from the table, which is in its owner's schema, and its two columns of ids.
  public init(_ table: String, owner: ColumnMapping, member: ColumnMapping) {
    self.table = table
    self.owner = owner
    self.member = member
  }
}

/// The type of a column. SQLite keeps a UUID, an enum and a timestamp as text, and an array as JSON.
///
///     ColumnMapping("tags", .array(of: .text))
public struct SQLType: Sendable {
  /// How a column is read: `uuid` as one scalar, `text[]` as rows.
  enum Shape {
    /// One value: `text`.
    case scalar(Storage)
    /// An array of scalars: `text[]`.
    case array(Storage)
    /// An array that is read as JSON: `jsonb[]`.
    case jsonArray
    /// Any value in REST JSON: `jsonb`, or `json` if it is not binary.
    case json(isBinary: Bool)
  }

  let shape: Shape

  /// `text` or `varchar`: a string.
  public static let text = SQLType(shape: .scalar(.text))

  /// Any size of integer: a number, or as an id its decimal digits.
  public static let integer = SQLType(shape: .scalar(.integer))

  /// `double precision`: a number.
  public static let double = SQLType(shape: .scalar(.double))

  /// `numeric`: a number.
  public static let decimal = SQLType(shape: .scalar(.decimal))

  /// `boolean`, or 0 and 1 in SQLite.
  public static let boolean = SQLType(shape: .scalar(.boolean))

  /// `timestamptz`, or text such as `2024-06-01T00:00:00.000Z` in SQLite: a date.
  public static let timestamp = SQLType(shape: .scalar(.timestamp))

  /// `uuid`: a string, in lower case with hyphens. PostgreSQL refuses a constant in upper case, as a `UUID` gives it.
  public static let uuid = SQLType(shape: .scalar(.uuid))

  /// `jsonb`: any value, in REST JSON.
  public static let jsonb = SQLType(shape: .json(isBinary: true))

  /// `json` or text: any value, in REST JSON.
  public static let json = SQLType(shape: .json(isBinary: false))

  /// An enum type: a string, which sorts by its bytes. The labels are needed because PostgreSQL fails on any other.
  public static func enumeration(_ name: String, labels: [String]) -> SQLType {
    SQLType(shape: .scalar(.enumeration(name, labels: labels.map { ExactString($0) })))
  }

  /// A native array of one dimension, such as `text[]`. An array of anything but a scalar type is read as JSON.
  public static func array(of element: SQLType) -> SQLType {
    guard case .scalar(let storage) = element.shape else { return SQLType(shape: .jsonArray) }
    return SQLType(shape: .array(storage))
  }
}
