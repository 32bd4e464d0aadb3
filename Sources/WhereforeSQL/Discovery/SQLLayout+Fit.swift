import WhereforeCore

extension SQLLayout {
  /// Throws if a column that a query reads is mapped as one kind of value and SQLite holds another, such as numbers
  /// for text. SQLite would compare those without complaint. It looks at the first rows of each such column.
  package func requireFit(for query: ObjectQuery, readingSQLite run: (String) throws -> [String]) throws {
    try Self.requireUTF8(readingSQLite: run)
    var steps: [SchemaCatalog.Step] = []
    query.forEachPart { part, _, _ in
      if case .key(let key, let className) = part { steps += catalog.steps(along: key.path, from: className) }
    }
    var checked: Set<[String]> = []
    for step in steps where checked.insert([step.className, step.key.text]).inserted {
      guard let table = mappings[step.className], let column = table.columns[step.key.text],
        let expected = column.type.sqliteKinds
      else { continue }
      let sample: Fragment = """
        SELECT DISTINCT typeof(_x) FROM (SELECT t.\(.name(column.name)) AS _x FROM \(.name(table.table)) AS t \
        WHERE t.\(.name(column.name)) NOTNULL LIMIT \(SQLiteColumn.sampleSize))
        """
      let held = try run(BoundSQL(sample, dialect: .sqlite).inlined)
      guard let misfit = held.first(where: { !expected.contains($0) }) else { continue }
      let subject = "The type of \(step.key.text.quoted) in \(step.className.quoted) does not fit the file"
      let remedy = "`wherefore schema` prints the type that does"
      throw QueryError(.unknownFormat, "\(subject), where the column has \(misfit) values; \(remedy).")
    }
  }
}

extension SQLType {
  /// What SQLite's `typeof` gives for a value of this type. Nil if it may be anything.
  fileprivate var sqliteKinds: [String]? {
    switch shape {
    case .scalar(.blob), .scalar(.uuidBlob): ["blob"]
    case .scalar(.dateCount), .scalar(.boolean), .float: ["integer", "real"]
    case .scalar(let storage): storage.valueType == .number ? ["integer", "real"] : ["text"]
    case .anyDateText, .jsonArray, .array, .nestedArray: ["text"]
    case .json, .mixed, .unknown: nil
    }
  }
}
