import WhereforeCore

/// One use of a class's table in a query: `"Team" AS _1`.
///
/// It is a class so that the frames of nested sub-queries need no room for copies of it.
final class Table {
  let className: String
  let mapping: TableMapping?
  /// Nil if no catalog describes the class.
  let fields: [ExactString: FieldType]?
  let name: Fragment
  let alias: Fragment?
  /// False for a class that the schema lacks. The name is then a SELECT with no rows.
  let exists: Bool

  init(
    className: String, mapping: TableMapping?, fields: [ExactString: FieldType]?, name: Fragment, alias: Fragment?,
    exists: Bool = true
  ) {
    self.className = className
    self.mapping = mapping
    self.fields = fields
    self.name = name
    self.alias = alias
    self.exists = exists
  }

  /// The item of a FROM clause.
  var source: Fragment {
    guard let alias else { return name }
    return "\(name) AS \(alias)"
  }

  var lacksId: Bool { mapping != nil && mapping?.id == nil }

  func refuseId(in context: SQLContext) {
    context.refuse(
      "No one column names the rows of \(className.quoted), so they have no objectId; give its mapping an id.",
      as: .unsupportedKey)
  }

  /// Whether the catalog vouches for a column. Every class has the standard fields, but a table need not.
  func isDeclared(_ key: ExactString) -> Bool { fields?[key] != nil && SchemaCatalog.standardFields[key] == nil }

  /// `"Player"."score"`, or the bare column if there is neither a class nor an alias.
  func column(_ column: String) -> Fragment {
    if alias == nil, className.isEmpty { return Fragment(.looseColumn(column)) }
    return .primary("\(alias ?? name).\(.name(column))")
  }
}

/// One use of a Relation's join table: `"_Join:members:Team" AS _1`, with `_1."owningId"` and `_1."relatedId"`.
struct JoinTable {
  var rows: Rows
  let owner: Scalar
  let member: Scalar
}
