import WhereforeCore

/// Writes the sub-queries of a command into its ``SubqueryList``.
struct SubqueryWriter {
  /// A field whose index finds the documents that have one of a set's values.
  struct Entry {
    let field: String
    let set: String
    let mayHoldUUIDs: Bool
  }

  let context: MongoContext

  /// The variable that holds a sub-query's values.
  func variable(for subquery: Subquery, form: SubqueryList.Form) -> MongoValue {
    let name = set(of: subquery, form: form)
    context.subqueries.reads.append(name)
    return .string("$$" + name)
  }

  /// The way to answer a condition by an index, if it is a key against a sub-query whose values are spelled one way.
  func entry(for condition: ResolvedCondition, in className: String) -> Entry? {
    guard case .field(let path, .inSubquery(let subquery), let origin) = condition, let key = path.keys.only,
      let field = try? context.storage.field(key, of: className), field.type?.isRelation != true
    else { return nil }
    let form = field.setForm(key, of: className)
    let searchesElements = field.type?.valueType == .array && subquery.valueType?.hasOneSpelling == true
    guard form != nil || searchesElements else { return nil }
    let mayHoldUUIDs = !context.storage.isParse && [.string, .array].contains(field.type?.valueType)
    let set = context.at(origin) { self.set(of: subquery, form: form ?? .nested) }
    return Entry(field: field.name, set: set, mayHoldUUIDs: mayHoldUUIDs)
  }

  /// The `$lookup` that runs a pipeline once, with the sets that it reads.
  func lookup(into name: String, _ write: () -> Matches) -> MongoValue {
    let outerReads = context.subqueries.reads
    context.subqueries.reads = []
    defer { context.subqueries.reads = outerReads }
    return lookup(of: write(), into: name)
  }

  func lookup(of matches: Matches, into name: String) -> MongoValue {
    var fields = [MongoValue.Field("from", context.collection(of: matches.scope.className))]
    if let entry = matches.entry {
      fields += [.init("localField", .string(entry.set)), .init("foreignField", .string(entry.field))]
    }
    let variables = context.subqueries.reads.uniqued().map { MongoValue.Field($0, .string("$" + $0)) }
    if !variables.isEmpty { fields.append(.init("let", .document(variables))) }
    fields += [.init("pipeline", .array(matches.stages)), .init("as", .string(name))]
    return ["$lookup": .document(fields)]
  }

  /// The name of the carrier's field that holds a sub-query's values.
  private func set(of subquery: Subquery, form: SubqueryList.Form) -> String {
    let key = SubqueryList.Key(subquery: subquery, form: form)
    if let known = context.subqueries.names[key] { return known }
    if subquery.value == nil, !context.storage.isParse {
      context.refuse(Storage.needsParse("A pointer to a sub-query's object").message)
    }
    let name = context.freshName("set")
    let stage = context.nested(.subquery) {
      lookup(into: name) {
        let matches = MatchWriter(context: context).page(of: subquery.query)
        gather(subquery, form: form, in: matches.scope)
        return matches
      }
    }
    guard let stage else { return name }
    // MongoDB would search for null if `localField` were empty, so each set has a member that equals no value.
    let found = MongoValue.op("$first", .string("$\(name).values")).ifNil([])
    let values = MongoValue.op("$concatArrays", withOtherSpellings(found), [["__wherefore": "nothing"]])
    context.subqueries.stages += [stage, ["$set": [name: values]]]
    context.subqueries.names[key] = name
    return name
  }

  /// Some values, and for a plain collection also the ObjectId or the Decimal128 that each of them may stand for.
  private func withOtherSpellings(_ values: MongoValue) -> MongoValue {
    guard !context.storage.isParse else { return values }
    let others = context.map(values) { value in
      // This is the value's `DecimalTwin`. Converted directly, a double would keep only 15 digits.
      let twin = value.converted(to: "string").converted(to: "decimal")
      let hasTwin = MongoValue.and([value.hasBSONType("double"), .not(value.converted(to: "long").equals(value))])
      // Digits in upper case convert too, but are no ObjectId's text.
      let id = value.converted(to: "objectId")
      return .when(hasTwin, twin, else: .when(id.converted(to: "string").equals(value), id, else: value))
    }
    return .op("$setUnion", values, others)
  }

  /// Ends a sub-query's pipeline with one document that has all of its values.
  private func gather(_ subquery: Subquery, form: SubqueryList.Form, in scope: Scope) {
    let writer = ExpressionWriter(scope: scope, access: subquery.query.access)
    var value = writer.term(subquery.value ?? .rowPointer(className: scope.className))
    if value.mayBe(.array) {
      let values = writer.bind(value) { .when(writer.isOfType(.array, $0), $0.value, else: [$0.value]) }
      scope.add(["$project": ["value": values]])
      scope.add(["$unwind": "$value"])
      value = Term("$value")
    }
    if let className = subquery.idsPointTo {
      value = Term(
        writer.bind(value) { id in
          .when(writer.isOfType(.string, id), .pointer(to: className, id: id.value), else: id.value)
        })
    }
    value = writer.asRead(value)
    let member: MongoValue =
      switch form {
      case .nested: value.value.orNull
      case .identities: writer.identity(of: value)
      case .stored(let key, let className): stored(value, of: subquery, under: key, of: className, writer)
      }
    scope.add(["$group": ["_id": .null, "values": ["$addToSet": member]]])
    if writer.mayHoldUUID(value) {
      scope.add(["$set": ["values": .op("$concatArrays", "$values", writer.marks(for: "$values"))]])
    }
  }

  /// A value as a field would hold it, or missing if the field can hold nothing equal.
  private func stored(
    _ value: Term, of subquery: Subquery, under key: ExactString, of className: String, _ writer: ExpressionWriter
  ) -> MongoValue {
    guard let field = context.field(key, of: className), let type = field.type?.valueType else { return .missing }
    guard case .pointer(let target, _) = field.form else {
      if value.type == type { return value.value.orNull }
      return writer.bind(value) { value in
        let isUUID = type == .string ? writer.isUUID(value) : false
        return .when(.or([writer.isOfType(type, value), isUUID]), value.value, else: value.nullIfNil)
      }
    }
    let start = MongoValue(literal: .string(target + "$"))
    if subquery.value == nil, ExactString(subquery.query.className) == ExactString(target) {
      return .op("$concat", start, "$_id")
    }
    return writer.bind(value) { pointer in
      .when(
        writer.isPointer(pointer, to: target), .op("$concat", start, pointer.value.field("objectId")),
        else: pointer.nullIfNil)
    }
  }
}

extension Term {
  /// Null if the value is nil, and otherwise missing.
  fileprivate var nullIfNil: MongoValue { .when(value.isNotNil, .missing, else: .null) }
}

extension StoredField {
  /// The form of a set that this field is searched for in as it stands. Nil if it must be converted or opened first.
  func setForm(_ key: ExactString, of className: String) -> SubqueryList.Form? {
    switch form {
    case .pointer, .value: isScalar ? .stored(key, className: className) : nil
    case .renamed, .file, .point, .polygon, .relation: nil
    }
  }
}

extension Subquery {
  /// The type of the values that are not null, if they all have one.
  var valueType: ValueType? {
    guard let value else { return .pointer }
    guard let type = value.path?.type?.valueType, type != .array else { return nil }
    return idsPointTo != nil && type == .string ? .pointer : type
  }
}
