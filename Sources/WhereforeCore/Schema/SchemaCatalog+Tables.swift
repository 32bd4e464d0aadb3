// What a catalog knows of tables that were not made for Wherefore, as a layout maps them.
extension SchemaCatalog {
  /// What a mapping says of a class, other than the types of its keys.
  package struct Table: Hashable, Sendable {
    /// Every key, also those whose columns may hold any type. Empty if the mapping lists no columns.
    let keys: Set<ExactString>
    let hasNumberedIds: Bool

    package init(keys: Set<ExactString>, hasNumberedIds: Bool) {
      self.keys = keys
      self.hasNumberedIds = hasNumberedIds
    }
  }

  /// Adds what a table's mapping says of a class. A type that the catalog has already stays.
  package mutating func add(_ table: Table, for className: String, fields: [ExactString: FieldType]) {
    let name = ExactString(className)
    let declared = classes[name]?.filter { Self.standardFields[$0.key] == nil } ?? [:]
    let all = Self.standardFields.merging(fields) { _, mapped in mapped }.merging(declared) { _, declared in declared }
    classes[name] = all
    if storedClasses[name] != nil { storedClasses[name] = all.mapValues(\.stored) }
    tables[name] = table
  }

  /// The catalog with the ``fields(of:)`` of each table, for checks of names. It is not for compiling, since a column
  /// that may hold any type stands in it as an Object.
  package var listingTables: SchemaCatalog {
    var catalog = self
    for (name, table) in tables where storedClasses[name] == nil && !table.keys.isEmpty {
      let fields = table.keys.map { ($0, classes[name]?[$0]?.stored ?? .object) }
      catalog.storedClasses[name] = Dictionary(uniqueKeysWithValues: fields)
    }
    return catalog
  }

  package var hasTables: Bool { !tables.isEmpty }

  package func isTable(_ className: String) -> Bool { table(for: className) != nil }

  /// Whether the ids of a class are whole numbers, which compare and sort as numbers do.
  func hasNumberedIds(_ className: String) -> Bool { table(for: className)?.hasNumberedIds == true }

  private func table(for className: String) -> Table? { tables.isEmpty ? nil : tables[ExactString(className)] }
}
