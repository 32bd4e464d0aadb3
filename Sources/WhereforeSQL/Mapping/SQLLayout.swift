import WhereforeCore

/// How objects are kept in tables.
///
/// By default a class is a table of the same name, and a Relation is a table `_Join:<key>:<Class>`.
/// A ``TableMapping`` fits a class to a table that you already have, and ``init(readingSQLite:)`` and
/// ``init(postgresCatalog:)`` find those for a whole database.
///
///     try query.sql(.sqlite, layout: .document(column: "body"), as: .ignoringACLs)
public struct SQLLayout: Sendable {
  /// Nil in the columns layout.
  let documentColumn: String?
  package let mappings: [String: TableMapping]
  /// Whether the mappings are those of a whole database, so that a class which has none is a mistake.
  let isWhole: Bool
  /// For a store, which names its own tables.
  package var tables: (any TableDirectory)?

  /// The classes and types that the mappings imply, for running a query in memory on the same objects.
  ///
  ///     try query.run(on: objects, as: .ignoringACLs, options: CompileOptions(catalog: layout.catalog))
  public let catalog: SchemaCatalog

  init(documentColumn: String?, mappings: [String: TableMapping], isWhole: Bool = false) {
    self.documentColumn = documentColumn
    self.mappings = mappings
    self.isWhole = isWhole
    self.catalog = SchemaCatalog(partial: [:]).adding(mappings)
  }

  /// A column for each top-level key. `tables` has the mappings, by class name.
  public static func columns(_ tables: [String: TableMapping] = [:]) -> SQLLayout {
    SQLLayout(documentColumn: nil, mappings: tables)
  }

  /// An id column, and one column that holds the whole object in REST JSON. `tables` has the mappings, by class name;
  /// a key that is mapped to a column is read from there.
  public static func document(column: String = "doc", _ tables: [String: TableMapping] = [:]) -> SQLLayout {
    SQLLayout(documentColumn: column, mappings: tables)
  }

  /// The layout with the type of one column set, as is needed where its values do not tell their format.
  ///
  ///     try layout.declaring("published", in: "books", as: .unixSeconds)
  ///
  /// Throws if the class has no such key.
  public func declaring(_ key: String, in className: String, as type: SQLType) throws -> SQLLayout {
    guard let mapping = mappings[className], let column = mapping.columns[key] else {
      let hint = Spelling.hint(for: key, among: mappings[className]?.keys ?? [])
      throw QueryError(.invalidSchema, "The layout has no column \(key.quoted) in \(className.quoted).\(hint)")
    }
    var mappings = mappings
    for (key, other) in mapping.columns where other.name == column.name {
      mappings[className]?.columns[key]?.type = type
    }
    if mapping.id?.name == column.name { mappings[className]?.id?.type = type }
    return SQLLayout(documentColumn: documentColumn, mappings: mappings, isWhole: isWhole)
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

extension SchemaCatalog {
  /// The catalog with what some mappings say of their classes.
  func adding(_ mappings: [String: TableMapping]) -> SchemaCatalog {
    var catalog = self
    for (className, mapping) in mappings { catalog.add(mapping.catalogEntry, for: className, fields: mapping.fields) }
    return catalog
  }
}

/// The tables of a database that has one, perhaps empty, for every class and Relation: `objects_1` for `Player`.
package protocol TableDirectory: Sendable {
  /// A SELECT asks once for its own table, before any other. The store tells by that what else a query reads.
  func table(for className: String) -> String
  func joinTable(key: String, of className: String) -> String
  /// Whether members were ever set for a key.
  func hasRelation(_ join: JoinClass) -> Bool
  /// A SELECT of the `id` of at least those rows that pass a field test, if an index can find them.
  func candidates(passing test: ValueTest, at path: FieldPath, in className: String) -> Fragment?
}
