/// A property of a typed model, or the model itself, inside a typed condition.
///
///     Player.where { $0.score > 1000 && $0.stats.health != nil && $0.skills.contains("flying") }
///
/// An optional property is tested like any other, with no `?`. Each test means what the same one on ``Field`` means.
/// A property past one that holds a ``QueryableObject`` is tested by a sub-query on that object's class.
@dynamicMemberLookup public struct ModelField<Value>: Sendable {
  /// The same key without its type, for the tests that have no typed form.
  public let untyped: Field

  init(_ field: Field) { untyped = field }

  /// A property of the model. One that its `queryFields` leave out makes a condition that throws when it is used.
  public subscript<Member: QueryValueConvertible>(dynamicMember keyPath: KeyPath<Value, Member>) -> ModelField<
    Member.NonOptional
  > where Value: QueryableFields {
    ModelField<Member.NonOptional>(untyped.member(keyPath, of: Value.self))
  }
}

extension Field {
  /// The object that is being tested.
  static let root = Field(computing: .key(.itself))

  func member(_ keyPath: AnyKeyPath, of model: any QueryableFields.Type) -> Field {
    var field = self
    let key = Result { () throws(QueryError) in try model.fieldTable.key(for: keyPath) }
    // A pointer holds its object's id, even if the object is gone.
    if let object = model as? any QueryableObject.Type, let holder = try? operand.get(), holder != .key(.itself),
      key != .success("objectId")
    {
      guard case .key(let pointer) = holder else {
        return failing(.unsupportedForm, "A pointer can be followed only where a key holds it.")
      }
      (field.hops, field.operand) = (hops + [Hop(key: pointer, className: object.className)], .success(.key(.itself)))
    }
    return field.mapping { operand throws(QueryError) in operand.appending(FieldPath([try key.get()])) }
  }
}

extension QueryableFields {
  /// A condition on this type's properties.
  ///
  ///     Stats.condition { $0.health > 0 }
  public static func condition(_ build: (ModelField<Self>) throws -> Condition) rethrows -> Condition {
    try Field.inTypedCondition { try build(ModelField($0)) }
  }
}

extension QueryableFields {
  /// Least first, by a property that may lie past an optional.
  ///
  ///     query.order(by: Player.ascending { $0.best.health })
  public static func ascending<Value>(_ property: (ModelField<Self>) -> ModelField<Value>) -> SortKey {
    SortKey(property(ModelField(.root)).untyped, SortKey.ascending).checking(Value.self)
  }

  /// Greatest first, by a property that may lie past an optional.
  public static func descending<Value>(_ property: (ModelField<Self>) -> ModelField<Value>) -> SortKey {
    SortKey(property(ModelField(.root)).untyped, SortKey.descending).checking(Value.self)
  }
}

extension QueryableObject {
  /// The query for the objects of this class that pass a condition.
  ///
  ///     Player.where { $0.score > 1000 }.order(by: .descending(\Player.score)).limit(10)
  public static func `where`(_ build: (ModelField<Self>) throws -> Condition) rethrows -> ObjectQuery {
    ObjectQuery(className).where(try condition(build))
  }
}

extension SortKey {
  fileprivate init(_ field: Field, _ direction: (String) -> SortKey) {
    self = direction("")
    switch field.operand {
    case .success(.key(let key)) where field.hops.isEmpty: self = direction(key.path.description)
    case .success: fault = QueryError(.unsupportedOrder, "Results can be ordered only by a key of their own.")
    case .failure(let error): fault = error
    }
  }

  /// Least first, by a model's property. For one past an optional, use the model's own `ascending`.
  public static func ascending<Model: QueryableFields>(_ keyPath: KeyPath<Model, some QueryValueConvertible>) -> SortKey
  { sortKey(keyPath, of: Model.self, ascending).checking(type(of: keyPath).valueType) }

  /// Greatest first, by a model's property.
  public static func descending<Model: QueryableFields>(_ keyPath: KeyPath<Model, some QueryValueConvertible>)
    -> SortKey
  { sortKey(keyPath, of: Model.self, descending).checking(type(of: keyPath).valueType) }

  fileprivate func checking(_ type: Any.Type) -> SortKey {
    var key = self
    key.fault = fault ?? sortingFault(for: (type as? any QueryValueConvertible.Type)?.nonOptionalType ?? type)
    return key
  }

  private static func sortKey(
    _ keyPath: AnyKeyPath, of model: any QueryableFields.Type, _ direction: (String) -> SortKey
  ) -> SortKey {
    do throws(QueryError) {
      if let key = try nestedKey(for: keyPath, in: model) { return direction(key) }
      return direction(try model.fieldTable.key(for: keyPath).text)
    } catch {
      var invalid = direction("")
      invalid.fault = error
      return invalid
    }
  }

  /// A key path cannot be taken apart, so the mapped ones are put together until one equals it.
  private static func nestedKey(
    for keyPath: AnyKeyPath, in model: any QueryableFields.Type, after prefix: AnyKeyPath? = nil, levels: Int = 4
  ) throws(QueryError) -> String? {
    for entry in try model.fieldTable.wellFormed() {
      let path = prefix?.appending(path: entry.keyPath) ?? entry.keyPath
      if path == keyPath { return try model.fieldTable.key(for: entry.keyPath).text }
      guard levels > 1, let nested = entry.valueType as? any QueryableFields.Type,
        !(nested is any QueryableObject.Type),
        let rest = try nestedKey(for: keyPath, in: nested, after: path, levels: levels - 1)
      else { continue }
      return entry.key.text + "." + rest
    }
    return nil
  }
}
