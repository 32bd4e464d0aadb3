import WhereforeCore

/// Reads a value as one scalar type. Read as a date, the JSON at `born` is `doc ->> '$.born.iso'`.
struct ValueReader: ContextWriter {
  let context: SQLContext

  /// Nil if the value never has the type. Not for `either`, `fetched` or `checked`.
  func read(_ value: SQLValue, as type: ValueType) -> TypedRead? {
    switch value {
    case .scalar(let scalar): scalar.type == type ? read(scalar) : nil
    case .untyped(let column): read(untyped: column, as: type)
    case .json(let node): node.type == nil || value.type == type ? read(node, as: type) : nil
    case .missing, .series, .either, .fetched, .checked: nil
    }
  }

  /// The scalar in a form that compares with any other of its type. A `uuid` becomes text, for one.
  func comparable(_ scalar: Scalar) -> Fragment {
    switch (scalar.type, scalar.storage) {
    case (.number, .json): dialect.cast(scalar.sql, to: .decimal)
    case (.boolean, .json): dialect.cast(scalar.sql, to: .boolean)
    case (.number, _), (.boolean, _), (_, .text): scalar.sql
    case (.date, _): dates.isoText(of: scalar)
    case (_, .uuid) where dialect.nativeTypes == nil: scalar.sql
    case (_, .uuidBlob): text(ofUUIDBlob: scalar.sql)
    case (_, .blob): refusing(blob: scalar.sql)
    default: dialect.cast(scalar.sql, to: .text)
    }
  }

  /// The same, and NULL where the value has another type.
  func comparable(_ read: TypedRead) -> Fragment { read.isOfType.then(comparable(read.scalar)) }

  /// Text in the form that orders by its bytes.
  func bytewise(_ scalar: Scalar, options: TextOptions = []) -> Fragment {
    let text = dialect.fold(comparable(scalar), options, alphabet: nil)
    return scalar.isBytewise && options.isEmpty ? text : dialect.bytewise(text)
  }

  /// The text of a string, and NULL for anything else. Nil if the value is never a string.
  func text(of value: SQLValue) -> Fragment? {
    cases.sql(for: value) { value in
      read(value, as: .string).map(comparable)
    }
  }

  /// The class of a pointer, if it carries one or a schema declares it.
  func className(of pointer: TypedRead) -> Fragment? {
    pointer.className ?? pointer.scalar.className.map(dialect.bind)
  }

  /// Whether a pointer is to a class. One in a column that no schema describes is taken to be.
  func points(_ pointer: TypedRead, to className: String) -> SQLCondition {
    if let carried = pointer.className { return dialect.equal(carried, toNonNull: dialect.bind(className)) }
    guard let declared = pointer.scalar.className else { return .always }
    return .constant(ExactString(declared) == ExactString(className))
  }

  private func read(_ scalar: Scalar) -> TypedRead {
    if let row = scalar.row, row.lacksId { row.refuseId(in: context) }
    return TypedRead(scalar: dialect.withoutInfinity(scalar))
  }

  private func text(ofUUIDBlob blob: Fragment) -> Fragment {
    var start = 1
    let groups = [UInt8].uuidGroups.map { length -> Fragment in
      defer { start += length }
      return "substr(\(dialect.hex(ofBytes: blob)), \(start), \(length))"
    }
    return groups.joined(by: " || '-' || ").grouped
  }

  private func refusing(blob: Fragment) -> Fragment {
    context.refuse("SQL can test a column of bytes only for equality with a constant.")
    return blob
  }

  private func read(untyped column: Fragment, as type: ValueType) -> TypedRead? {
    switch type {
    case .string, .pointer: TypedRead(scalar: Scalar(dialect.withoutCollation(column), type))
    case .number: TypedRead(scalar: Scalar(column, type, .anyNumber))
    case .boolean: TypedRead(scalar: Scalar(column, type, .boolean))
    case .date: TypedRead(scalar: Scalar(column, type, dialect.storage(forDeclared: .timestamp)))
    case .null, .bytes, .file, .point, .polygon, .array, .object: read(JSONNode(.column(column)), as: type)
    }
  }

  private func read(_ node: JSONNode, as type: ValueType) -> TypedRead? {
    switch type {
    case .boolean: return plain(node, .boolean, dialect.scalar(node, as: type))
    case .number: return plain(node, .number, dialect.scalar(node, as: type))
    case .string: return plain(node, .string, Scalar(dialect.text(node), type))
    case .date where node.isPlainDate: return respelled(plain(node, .string, Scalar(dialect.text(node), type)))
    case .date: return respelled(tagged(node, type, key: "iso"))
    case .bytes: return tagged(node, type, key: "base64")
    case .file: return tagged(node, type, key: "name")
    case .pointer:
      var pointer = tagged(node, type, key: "objectId")
      if node.type == nil { pointer.className = dialect.text(node.appending(.key("className"))) }
      return pointer
    case .null, .point, .polygon, .array, .object: return nil
    }
  }

  /// A date from JSON. Others may have written it with no milliseconds, or in their own zone.
  private func respelled(_ date: TypedRead) -> TypedRead {
    guard context.layout.mayHoldForeignJSON else { return date }
    var read = date
    read.scalar.indexed = date.scalar.sql
    read.scalar.sql = dialect.isoText(ofAnyDateText: date.scalar.sql)
    return read
  }

  /// A value of one of JSON's own types, such as `"Kim"`.
  private func plain(_ node: JSONNode, _ kind: JSONKind, _ scalar: Scalar) -> TypedRead {
    let isOfKind = node.type == nil ? types.isOf(kind, node) : .always
    return TypedRead(isOfType: node.presence && isOfKind, scalar: scalar)
  }

  /// A value that is spelled as an object, such as `{"__type":"Date","iso":"…"}`, by the key that holds its text.
  private func tagged(_ node: JSONNode, _ type: ValueType, key: String) -> TypedRead {
    let scalar = Scalar(dialect.text(node.appending(.key(key))), type, className: node.type?.targetClass)
    return TypedRead(isOfType: types.hasTag(node, type), scalar: scalar)
  }
}
