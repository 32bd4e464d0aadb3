import WhereforeCore

/// Turns a column of each format into an ``SQLValue``: one of `unixSeconds` is a date that is held as a count.
struct ColumnReader: ContextWriter {
  let context: SQLContext

  /// A column that has the SQL type which the columns layout gives to a field's type.
  func value(inDefault column: Fragment, _ type: FieldType) -> SQLValue {
    switch type {
    case .string, .pointer:
      return .scalar(Scalar(dialect.withoutCollation(column), type.valueType, className: type.targetClass))
    case .number:
      // A model's column may well hold integers, whose index PostgreSQL would not use for a double.
      let storage: Storage = context.catalog?.isPartial == true ? .anyNumber : .likelyDouble
      return .scalar(Scalar(column, .number, dialect.storage(forDeclared: storage)))
    case .boolean: return .scalar(Scalar(column, .boolean, .boolean))
    case .date: return .scalar(Scalar(column, .date, dialect.storage(forDeclared: .timestamp)))
    case .bytes, .file, .geoPoint, .polygon, .array, .object, .relation, .pointers:
      return .json(JSONNode(.column(column), type: type))
    }
  }

  /// A column whose SQL type a mapping gives. `type` is what the catalog says of its key.
  func value(in column: Fragment, _ mapping: ColumnMapping, declared type: FieldType?) -> SQLValue {
    switch mapping.type.shape {
    case .scalar where type?.targetClass != nil:
      return .scalar(identifier(column, mapping).asPointer(to: type?.targetClass))
    case .scalar(let storage): return .scalar(scalar(column, mapping, storage))
    case .float:
      // Widening would give 0.1 the digits 0.10000000149.
      let printed = dialect.nativeTypes == nil ? column : dialect.cast(dialect.cast(column, to: .text), to: .double)
      return .scalar(scalar(printed, mapping, .double))
    case .anyDateText: return value(inAnyDateText: column)
    case .mixed: return value(inMixed: column)
    case .nestedArray:
      return .json(JSONNode(.column(dialect.nativeTypes?.json(ofNativeArray: column) ?? column), type: .array))
    case .json(let isBinary):
      return .json(JSONNode(.column(isBinary ? column : dialect.json(parsing: column)), type: type))
    case .jsonArray: return .json(JSONNode(.column(dialect.json(parsing: column)), type: .array))
    case .array(let storage): return value(inArray: column, of: storage)
    case .unknown: return .missing
    }
  }

  /// A column of ids, which are strings however they are held.
  func identifier(_ column: Fragment, _ mapping: ColumnMapping) -> Scalar {
    guard case .scalar(let storage) = mapping.type.shape, mapping.type.holdsIds else {
      context.refuse(
        "The column \(mapping.name.quoted) holds ids, so it must be text, UUIDs or integers.", as: .unsupportedKey)
      return Scalar(column, .string)
    }
    var id = scalar(column, mapping, storage)
    id.type = .string
    if storage == .integer { id.storage = .integer }
    return id
  }

  private func scalar(_ column: Fragment, _ mapping: ColumnMapping, _ declared: Storage) -> Scalar {
    var scalar = Scalar(column, declared.valueType, dialect.storage(forDeclared: declared))
    scalar.isNeverNull = !mapping.isNullable
    scalar.hasMicroseconds = scalar.storage == .timestamp
    guard scalar.type == .string, scalar.storage == .text else { return scalar }
    scalar.isBytewise = mapping.collation != nil
    if mapping.collation == .insensitive { scalar.indexed = column }
    if mapping.collation != .binary {
      scalar.sql = dialect.withoutCollation(column, isInsensitive: mapping.collation == .insensitive)
    }
    return scalar
  }

  private func value(inAnyDateText column: Fragment) -> SQLValue {
    let date = dialect.isoText(ofAnyDateText: column)
    let isUnreadable = SQLCondition.isNotNull(column) && .isNull(date)
    return .checking(
      stops.stop(if: isUnreadable, because: "a column of dates holds something else"), .scalar(Scalar(date, .date)))
  }

  /// The cast keeps SQLite from turning a constant such as `'5'` into a number, as the column's affinity would.
  private func value(inMixed column: Fragment) -> SQLValue {
    if dialect.nativeTypes != nil { context.refuse("Only SQLite has columns of mixed types.", as: .unsupportedKey) }
    let text = SQLValue.string(dialect.withoutCollation(dialect.cast(column, to: .text)))
    let isText = dialect.equal(.primary("typeof(\(column))"), toNonNull: "'text'")
    var number = Scalar(column, .number, .anyNumber)
    number.isBesideText = true
    return .choice(isText, text, otherwise: .scalar(number))
  }

  private func value(inArray column: Fragment, of storage: Storage) -> SQLValue {
    guard let native = dialect.nativeTypes else { return .json(JSONNode(.column(column), type: .array)) }
    let series = Series(origin: .column(column, storage), presence: .isNotNull(column)) {
      let alias = context.newAlias()
      var element = Scalar(.primary("\(alias).value"), storage.valueType, storage)
      element.hasMicroseconds = storage == .timestamp
      let source = native.elements(ofNativeArray: column)
      return Rows(source: source, alias: alias, element: .scalar(element), position: .primary("\(alias).key"))
    }
    return .series(series)
  }
}
