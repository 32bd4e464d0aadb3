// Paths: what the schema or the model says of each key, and whether the viewer may read it.
extension Resolver {
  /// An operand, and what is known of it. For `books.price` the type is a number, and `isMany` holds.
  struct Typed {
    var operand: ResolvedOperand
    var type = KnownType.unknown
    /// Whether it is reached through an array, so that `type` is that of each value found.
    var isMany = false
    /// Whether it is a `createdAt` or an `updatedAt`, for which a string is a date.
    var isTimestamp = false
    /// Whether it is a `boolValue`, unless the row has a key of that name. Then 0 and 1 are also false and true.
    var mayBeBoolean = false
    /// Whether every class on the way to it is declared.
    var isDeclared = false
    /// Whether it is a column of a mapped table.
    var isColumn = false
    /// Whether it is the `objectId` of a table whose ids are whole numbers.
    var isNumberedId = false
    /// The function that made this collection, as in `stock.@allKeys`.
    var collectedBy: CollectionFunction?

    /// The operand's path, or the empty path if it is computed.
    var path: ResolvedPath { operand.path ?? ResolvedPath(FieldPath(), column: nil) }

    /// Whether it is an array, or the values that a path finds through one.
    var isCollection: Bool { type.isArray || isMany }

    /// The variable of a loop over this collection.
    func variable(named name: ExactString?) -> Variable {
      Variable(name: name, type: type.element, isDeclared: isDeclared)
    }
  }

  /// Stands in for an operand until it is known. It is made once, since each operand is an allocation.
  private static let pending = ResolvedOperand.constant(.null)

  /// A key with each of its steps read as a stored key.
  mutating func locate(_ key: KeyReference, at origin: Origin) -> Typed {
    var path = ResolvedPath(key.path, column: nil)
    var found = Typed(operand: Self.pending, isDeclared: true)
    var keys = key.path.keys[...]
    if let name = key.variable, let level = scope.variables.lastIndex(where: { $0.name == name }) {
      path = ResolvedPath(key.path, element: level)
      found.type = scope.variables[level].type
      found.isDeclared = scope.variables[level].isDeclared
    } else if let name = key.variable {
      log.report(.missingVariable, "The variable \(("$" + name.text).quoted) is not in scope.", at: origin)
    } else if let first = keys.popFirst() {
      report(access?.refusal(of: first, in: scope.className, at: origin))
      found.type = type(ofField: first, in: scope.className, model: scope.row, isRow: true)
      found.isTimestamp = first.isTimestampKey
      noteColumn(first, of: scope.className, in: &found)
      path.column = found.type.fieldType?.stored
    }
    var pointersFollowed = 0
    for name in keys {
      if name.leavesPointer, found.type.element.className != nil { pointersFollowed += 1 }
      advance(&found, by: name, at: origin)
      if found.isDeclared { path.declaredKeys += 1 }
    }
    // Following a pointer may become a sub-query, and so two levels.
    if pointersFollowed > 0, scope.depth + pointersFollowed - 1 > limits.nesting / 2 {
      report(limits.tooDeep(at: origin))
    }
    found.operand = .path(path)
    return found
  }

  /// Whether ``locate(_:at:)`` would learn nothing of a key and refuse nothing: it is one field, and no standard
  /// one, of a class that no schema, model or permission speaks of.
  @inline(__always) func isUndescribed(_ key: KeyReference) -> Bool {
    guard case .none = environment.catalog, case .unknown = scope.row, access == nil else { return false }
    guard key.variable == nil, let field = key.path.keys.only else { return false }
    return SchemaCatalog.standardType(of: field) == nil
  }

  /// Updates what is known of a value for one more key, as from `team` to `team.town`. It leaves the operand alone.
  mutating func advance(_ found: inout Typed, by key: ExactString, at origin: Origin) {
    let isArray = found.type.isArray
    let holder = found.type.element
    found.isTimestamp = false
    noteColumn(key, of: holder.className, in: &found)
    if isArray, key.arrayIndex != nil {
      found.type = holder
      return
    }
    found.isMany = found.isMany || isArray
    guard let className = holder.className else {
      found.isDeclared = false
      found.type = type(ofMember: key, in: holder, at: origin)
      return
    }
    guard key.leavesPointer else {
      let isString = key == "objectId" || key == "className"
      found.type = isString ? .field(.string) : .unknown
      return
    }
    report(access?.refusal(of: className, at: origin) ?? access?.refusal(of: key, in: className, at: origin))
    found.type = type(ofField: key, in: className, model: holder, isRow: false)
    found.isTimestamp = key.isTimestampKey
  }

  /// The type of a field of a class. A model wins over the schema.
  /// Past a pointer, a key that the model lacks is no error, since the object may yet be read from a source.
  private mutating func type(ofField key: ExactString, in className: String, model: KnownType, isRow: Bool)
    -> KnownType
  {
    let declared = environment.catalog?.type(of: key, in: className) ?? SchemaCatalog.standardType(of: key)
    guard case .model(let model) = model else { return KnownType(declared) }
    // The row's own model must map every key but a Relation, whose members are never held.
    let mustBeMapped = isRow && declared?.isRelation != true
    guard mustBeMapped || model.maps(key) == true else { return KnownType(declared) }
    let answer = log.attempt { () throws(QueryError) in try model.type(ofKey: key) }
    guard let answer, let own = answer, own.fieldType != nil, !key.isTimestampKey else { return KnownType(declared) }
    return .model(own)
  }

  /// The type of a key inside a nested value, such as `hp` in `stats.hp`. Only a model knows these.
  private mutating func type(ofMember key: ExactString, in holder: KnownType, at origin: Origin) -> KnownType {
    guard let model = holder.model, holder.fieldType != nil, !holder.isArray else { return .unknown }
    do {
      if let member = try model.type(ofKey: key) { return .model(member) }
      log.report(.unmappedKeyPath, "The type \(model) has no key \(key.text.quoted).", at: origin)
    } catch {
      report(error)
    }
    return .unknown
  }
}
