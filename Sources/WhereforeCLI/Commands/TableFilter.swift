import Wherefore
import WhereforeStore

/// Runs `filter` on a table of an SQLite file. Each row becomes an object with a key for each column.
struct TableFilter {
  private let file: SQLiteFile
  private let layout: SQLLayout
  private let input: QueryInput

  static func run(_ input: QueryInput, on path: String, printer: inout ResultPrinter) throws {
    do {
      let count = try SQLiteFile.reading(path, options: input.options) { file -> Int? in
        let filter = TableFilter(file: file, layout: try input.layout ?? layout(of: file, for: input), input: input)
        let query = try filter.query()
        if let declared = input.layout { try file.requireFit(of: declared, for: query) }
        if !printer.printsCount {
          try filter.forEachObject(of: query, options: input.options) { try printer.print(.object($0)) }
        }
        let counts = printer.printsCount || query.asksForCount && printer.showsCount
        return counts ? try filter.count(query, reports: printer.printsCount) : nil
      }
      // Only now is it known that the file did not change meanwhile.
      try printer.finish(count: count)
    } catch {
      try printer.breakOff()
      throw error
    }
  }

  /// Telling a column's format takes a pass over its values, so only those that the query may name are read whole.
  private static func layout(of file: SQLiteFile, for input: QueryInput) throws -> SQLLayout {
    let text = try input.query.cacheKey()
    return try file.layout { name in
      // Any other character could be escaped in the text.
      !name.utf8.allSatisfy(\.isWordCharacter) || text.hasBytes(of: name)
        || name == "objectId" && text.hasBytes(of: "SELF")
    }
  }

  /// The query, on the only table if it names none.
  private func query() throws -> ObjectQuery {
    var query = input.query
    guard query.className.isEmpty else { return query }
    let tables = layout.mappings.keys.inOrder()
    guard let only = tables.only else {
      throw UsageError("--class is needed, to name one of the file's tables: \(tables.joined(separator: ", ")).")
    }
    query.className = only
    return query
  }

  private func count(_ query: ObjectQuery, reports: Bool) throws -> Int {
    let options = reports ? input.options : input.options.silent
    var count = 0
    try file.forEachRow(of: try query.sqlCount(.sqlite, layout: layout, as: input.viewer, options: options)) {
      count = Int(clamping: $0["count"]?.integer ?? 0)
    }
    return count
  }

  private func forEachObject(of query: ObjectQuery, options: CompileOptions, _ take: (QueryObject) throws -> Void)
    throws
  {
    try forEachObject(of: query, shapedBy: ProjectionTree(query.shape.projection), options: options, take)
  }

  private func forEachObject(
    of query: ObjectQuery, shapedBy shape: ProjectionTree, options: CompileOptions, _ take: (QueryObject) throws -> Void
  ) throws {
    let mapping = layout.mappings[query.className]
    let keys = try mapping.map { try printedKeys(of: $0, in: query.className, shape) } ?? []
    var rows = query
    rows.shape.asksForCount = false
    rows.shape.projection = Projection(selected: keys.map { FieldPath([ExactString($0)]) })
    let sql = try rows.sql(.sqlite, layout: layout, as: input.viewer, options: options)
    try file.forEachRow(of: sql) { row in
      let fields = try keys.map { ($0, try value(of: $0, in: row, of: query, shape: shape)) }
      try take(QueryObject(fields))
    }
  }

  /// The columns in the table's order, and then the links that are included.
  private func printedKeys(of mapping: TableMapping, in className: String, _ shape: ProjectionTree) throws -> [String] {
    let named = shape.excluded.union(shape.selected ?? []).union(shape.below.keys).subtracting(["objectId"])
    if let unknown = named.inOrder().first(where: { !mapping.keys.contains($0.text) }) {
      let hint = Spelling.hint(for: unknown.text, among: mapping.keys)
      throw QueryError(.unsupportedKey, "The table \(className.quoted) has no key \(unknown.text.quoted).\(hint)")
    }
    let keys = mapping.keys.filter { name in
      let key = ExactString(name)
      // A policy lists a to-many for conditions. Its members would be printed whole, with the keys that it hides.
      if input.query.shape.projection.isConfidential, mapping.relations[name] != nil { return false }
      let isLink = mapping.relations[name] != nil || mapping.isSecondName(name)
      return shape.keeps(key) && (!isLink || shape.selected != nil || included(name, of: mapping, by: shape) != nil)
    }
    let isAsked = shape.selected?.contains("objectId") ?? (mapping.hasUnlistedIdColumn && shape.keeps("objectId"))
    return isAsked && !keys.contains("objectId") ? ["objectId"] + keys : keys
  }

  /// What is asked of the objects that a key leads to. Nil if they are not included.
  private func included(_ key: String, of mapping: TableMapping, by shape: ProjectionTree) -> ProjectionTree? {
    let isSelectedToMany = mapping.relations[key] != nil && shape.selected != nil
    let isAmongAll = shape.includesAll && mapping.columns[key]?.targetClass != nil
    return shape.below[ExactString(key)] ?? (isSelectedToMany || isAmongAll ? .whole : nil)
  }

  private func value(of key: String, in row: QueryObject, of query: ObjectQuery, shape: ProjectionTree) throws
    -> QueryValue
  {
    guard let mapping = layout.mappings[query.className] else { return .null }
    let stored = row[key] ?? .null
    let column = key == "objectId" ? mapping.id : mapping.columns[key]
    let value = column?.type.value(stored: stored) ?? stored
    if let fault = value.fault {
      throw QueryError(.malformedRow, "The column \(key.quoted) holds a bad value. \(fault.message)")
    }
    guard let inner = included(key, of: mapping, by: shape) else { return value }
    func objects(in className: String, where condition: Condition) throws -> [QueryValue] {
      var linked = ObjectQuery(className).where(condition)
      linked.restriction = query.restriction
      var objects: [QueryValue] = []
      try forEachObject(of: linked, shapedBy: inner, options: input.options.silent) { objects.append(.object($0)) }
      return objects
    }
    if let className = mapping.columns[key]?.targetClass {
      return value == .null ? .null : try objects(in: className, where: Field("objectId") == value).first ?? .null
    }
    guard let className = mapping.relations[key]?.targetClass,
      let id = mapping.id?.type.value(stored: row["objectId"] ?? .null)
    else {
      throw QueryError(
        .unsupportedProjection, "Only a link to another table can be included or narrowed, and \(key.quoted) is none.")
    }
    let owner = ObjectPointer(className: query.className, objectId: id.string ?? id.json)
    return .array(try objects(in: className, where: .related(to: owner, by: key)))
  }
}
