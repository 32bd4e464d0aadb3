import WhereforeCore

extension QueryableFields {
  /// Least first, by a property that may lie past an optional or a pointer.
  ///
  ///     ObjectQuery("Player").order(by: Player.ascending { $0.best.health })
  public static func ascending<Value>(options: TextOptions = [], _ property: (ModelField<Self>) -> ModelField<Value>)
    -> SortKey
  { SortKey(property(ModelField(.root)), of: Self.self, isDescending: false, options: options) }

  /// Greatest first, by a property that may lie past an optional or a pointer: `Player.descending { $0.best.health }`.
  public static func descending<Value>(options: TextOptions = [], _ property: (ModelField<Self>) -> ModelField<Value>)
    -> SortKey
  { SortKey(property(ModelField(.root)), of: Self.self, isDescending: true, options: options) }
}

extension SortKey {
  /// Least first, by a model's property: `.ascending(\Player.name, options: .caseInsensitive)`. For one past an
  /// optional, use the model's own `ascending`.
  public static func ascending<Model: QueryableFields>(
    _ keyPath: KeyPath<Model, some QueryValueConvertible>, options: TextOptions = []
  ) -> SortKey { SortKey(keyPath, of: Model.self, isDescending: false, options: options) }

  /// Greatest first, by a model's property: `.descending(\Player.score)`.
  public static func descending<Model: QueryableFields>(
    _ keyPath: KeyPath<Model, some QueryValueConvertible>, options: TextOptions = []
  ) -> SortKey { SortKey(keyPath, of: Model.self, isDescending: true, options: options) }

  init(_ keyPath: AnyKeyPath, of model: any QueryableFields.Type, isDescending: Bool, options: TextOptions) {
    let path = Result { () throws(QueryError) in try model.fieldTable.path(of: keyPath) }
    self.init(path, to: type(of: keyPath).valueType, of: model, isDescending: isDescending, options: options)
  }

  fileprivate init<Value>(
    _ property: ModelField<Value>, of model: any QueryableFields.Type, isDescending: Bool, options: TextOptions
  ) {
    let path = Result { () throws(QueryError) in try Self.path(of: property.untyped) }
    self.init(path, to: Value.self, of: model, isDescending: isDescending, options: options)
  }

  /// The keys that lead to a field, through each pointer on the way.
  private static func path(of field: Field) throws(QueryError) -> FieldPath {
    guard case .key(let last) = try field.operand.get() else {
      throw QueryError(.unsupportedOrder, "Results can be ordered only by a key, and not by a computed value.")
    }
    let keys = (field.hops.map(\.key) + [last]).flatMap(\.path.keys)
    guard keys.allSatisfy({ !$0.text.utf8.contains(UInt8(ascii: ".")) }) else {
      throw QueryError(.unsupportedOrder, "Results cannot be ordered by a key that has a dot in it.")
    }
    return FieldPath(keys)
  }

  private init(
    _ path: Result<FieldPath, QueryError>, to type: Any.Type, of model: any QueryableFields.Type, isDescending: Bool,
    options: TextOptions
  ) {
    do {
      let path = try path.get()
      self.init(path.description, isDescending: isDescending, options: options)
      passesPointer = (model as? any QueryableObject.Type)?.passesPointer(along: path) == true
      fault = sortingFault(for: (type as? any QueryValueConvertible.Type)?.nonOptionalType ?? type)
    } catch {
      self.init("", isDescending: isDescending)
      fault = error
    }
    className = (model as? any QueryableObject.Type).map { ExactString($0.className) }
  }

  /// The key, or a mistake if it is a property of another class.
  func checking(isOf model: any QueryableObject.Type) -> SortKey {
    guard let className, className != ExactString(model.className) else { return self }
    var invalid = self
    invalid.fault = QueryError(
      .unmappedKeyPath, "A query on \(model) cannot be ordered by a property of the class \(className.text.quoted).")
    return invalid
  }
}
