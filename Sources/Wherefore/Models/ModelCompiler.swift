/// Compiles a resolved query for one Swift type.
///
/// Where there is no source of objects, a sub-query on a property that holds another model is answered by that model.
struct ModelCompiler {
  private let model: any QueryableFields.Type
  private let executor: Executor
  private var readers = [NativeReaders()]
  /// The made-up keys whose values are the answers of embedded objects to a sub-query.
  private var answers: [ExactString: NativeProperty] = [:]

  static func program(for query: ResolvedQuery, on model: any QueryableFields.Type, executor: Executor, hasSource: Bool)
    throws -> NativeProgram
  {
    try MappingCheck(model: model).check(query.filter)
    var (compiler, query) = (ModelCompiler(model: model, executor: executor), query)
    if !hasSource { query.filter = try compiler.embeddingSubqueries(in: query.filter) }
    let program = try executor.program(for: query)
    return NativeProgram(program, properties: try program.inputs.map(compiler.property), readers: compiler.readers)
  }

  private init(model: any QueryableFields.Type, executor: Executor) { (self.model, self.executor) = (model, executor) }

  private func property(for input: Input) throws(QueryError) -> NativeProperty {
    guard case .key(let key) = input else { return NativeProperty(try readers[0].fields(of: model)) }
    if let answer = answers[key] { return answer }
    return try readers[0].property(try model.fieldTable.entry(for: key))
  }

  private mutating func embeddingSubqueries(in logic: Logic) throws -> Logic {
    switch logic {
    case .all(let parts): return .all(try parts.map { try embeddingSubqueries(in: $0) })
    case .any(let parts): return .any(try parts.map { try embeddingSubqueries(in: $0) })
    case .not(let inner): return .not(try embeddingSubqueries(in: inner))
    case .field(let path, .selected(let selection), let origin)
    where selection.value == nil && !selection.query.isPaged:
      guard let target = objectType(at: path), target.className == selection.query.className else { return logic }
      let key = try answer(of: target, to: selection.query, under: path.keys[0])
      return .field(ResolvedPath(FieldPath([key]) + path.path.dropFirst(), column: nil), .equal(to: true), origin)
    case .constant, .field, .value, .relation, .some: return logic
    }
  }

  private func objectType(at path: ResolvedPath) -> (any QueryableObject.Type)? {
    var type: Any.Type? = model
    for (position, key) in path.keys.enumerated() {
      guard position == 0 || !(type is any QueryableObject.Type) else { return nil }
      type = try? (type as? any QueryableFields.Type)?.fieldTable.entry(for: key).innermostType
    }
    return path.keys.isEmpty ? nil : type as? any QueryableObject.Type
  }

  /// A key that reads like `key`, except that each object of the target type gives whether it passes the query.
  private mutating func answer(of target: any QueryableObject.Type, to query: ResolvedQuery, under key: ExactString)
    throws -> ExactString
  {
    let inner = try Self.program(for: query, on: target, executor: executor, hasSource: false)
    let answering = NativeReaders { type in
      guard type == target else { return nil }
      return NativeReader { address, _, _ throws(QueryError) in .bool(try inner.matches(at: address)) }
    }
    readers.append(answering)
    // No mapped key has a dot in it.
    let name = ExactString(".\(answers.count)")
    answers[name] = try answering.property(try model.fieldTable.entry(for: key))
    return name
  }
}

extension SchemaCatalog {
  /// The Pointer fields of a model and of the models that those lead to, so that a dotted key can follow them.
  init(pointersOf model: any QueryableFields.Type, className: String) throws(QueryError) {
    var (classes, pending) = ([String: [String: FieldType]](), [(className, model)])
    while let (className, model) = pending.popLast() {
      guard classes[className] == nil else { continue }
      classes[className] = [:]
      for entry in try model.fieldTable.entries() {
        guard
          let target = (entry.valueType as? any QueryValueConvertible.Type)?.nonOptionalType
            as? any QueryableObject.Type
        else { continue }
        classes[className]?[entry.key.text] = .pointer(to: target.className)
        pending.append((target.className, target))
      }
    }
    self.init(classes)
  }
}

extension QueryValueConvertible {
  static var nonOptionalType: Any.Type { NonOptional.self }
}
