import WhereforeCore

/// Walks the resolved form, and hands each test and call to its writer: `abs(score) > 5 AND name != nil`.
///
/// It is a class so that the lower layers can hold it as their ``NestedWriter``. It makes them as it needs them, and
/// keeps none, so nothing refers back to itself.
final class ExpressionWriter: ContextWriter, NestedWriter {
  let context: SQLContext
  /// The lower layers' way to other tables, and through that their way up to here.
  var links: LinkReader { LinkReader(context: context, nested: self) }
  private var paths: PathReader { PathReader(links: links) }

  init(context: SQLContext) { self.context = context }

  // Each case is a method of its own. A debug build gives a function room for all its cases, at every level of nesting.

  func condition(_ resolved: ResolvedCondition, in scope: Scope) -> SQLCondition {
    switch resolved {
    case .constant(let answer): .constant(answer)
    case .all(let parts): conjunction(of: parts, in: scope)
    case .any(let parts): disjunction(of: parts, in: scope)
    case .not(let inner): condition(inner, in: scope).negated
    case .field(let path, let test, let origin): field(path, passes: [test], at: origin, in: scope)
    case .value(let operand, let test, let origin): passes(operand, test, at: origin, in: scope)
    case .relation(let left, let test, let right, let options, let origin):
      holds(left, test, right, options, at: origin, in: scope)
    case .some(let collection, let level, let body, let origin):
      anyItem(of: collection, level: level, passes: body, at: origin, in: scope)
    }
  }

  func value(of operand: ResolvedOperand, in scope: Scope, isScalar: Bool = false) -> SQLValue {
    switch operand {
    case .constant(let constant): constants.value(of: constant)
    case .path(let path): value(at: path, in: scope, isScalar: isScalar)
    case .rowPointer: TableResolver(context: context).pointer(to: scope.table)
    case .choice(let test, let first, let second):
      .choice(condition(test, in: scope), value(of: first, in: scope), otherwise: value(of: second, in: scope))
    case .member(let base, let path): member(at: path, of: value(of: base, in: scope))
    case .list(let items): json.list(of: items.map { value(of: $0, in: scope) })
    case .call(let function, let arguments): call(function, arguments, in: scope)
    case .filter(let collection, let level, let body):
      items(of: value(of: collection, in: scope), level: level, passing: body, in: scope)
    case .map(let collection, let level, let each):
      values(of: each, level: level, over: value(of: collection, in: scope), in: scope)
    }
  }

  func isVisible(_ query: ResolvedQuery, in table: Table) -> SQLCondition {
    let outer = context.access
    context.access = query.access?.forRules
    defer { context.access = outer }
    return condition(query.visibility, in: Scope(table: table))
  }

  // MARK: Conditions

  /// The bounds on one key are written together, at the first of them, so that an index can use both.
  private func conjunction(of parts: [ResolvedCondition], in scope: Scope) -> SQLCondition {
    var bounds = bounds(among: parts)
    var conditions: [SQLCondition] = []
    for part in parts {
      guard case .field(let path, .ordered, let origin) = part else {
        conditions.append(condition(part, in: scope))
        continue
      }
      if let tests = bounds.removeValue(forKey: path) {
        conditions.append(field(path, passes: tests, at: origin, in: scope))
      }
    }
    return .all(of: conditions)
  }

  private func bounds(among parts: [ResolvedCondition]) -> [ResolvedPath: [ValueTest]] {
    var bounds: [ResolvedPath: [ValueTest]] = [:]
    for case .field(let path, let test, _) in parts {
      if case .ordered = test { bounds[path, default: []].append(test) }
    }
    return bounds
  }

  private func disjunction(of parts: [ResolvedCondition], in scope: Scope) -> SQLCondition {
    var conditions: [SQLCondition] = []
    conditions.reserveCapacity(parts.count)
    for part in parts { conditions.append(condition(part, in: scope)) }
    return .any(of: conditions)
  }

  private func field(_ path: ResolvedPath, passes tests: [ValueTest], at origin: Origin, in scope: Scope)
    -> SQLCondition
  {
    context.inClause(at: origin) { FieldTestWriter(links: links).field(path, passes: tests, in: scope) }
  }

  private func passes(_ operand: ResolvedOperand, _ test: ValueTest, at origin: Origin, in scope: Scope) -> SQLCondition
  {
    context.inClause(at: origin) {
      let value = value(of: operand, in: scope, isScalar: test.passesOnlyScalars)
      return ValueTestWriter(links: links).passes(value, test)
    }
  }

  private func holds(
    _ left: ResolvedOperand, _ test: BinaryTest, _ right: ResolvedOperand, _ options: TextOptions, at origin: Origin,
    in scope: Scope
  ) -> SQLCondition {
    context.inClause(at: origin) {
      BinaryTestWriter(context: context).holds(value(of: left, in: scope), test, value(of: right, in: scope), options)
    }
  }

  // MARK: Values

  private func value(at path: ResolvedPath, in scope: Scope, isScalar: Bool) -> SQLValue {
    let (start, keys) = links.start(of: path, in: scope)
    let stop = path.mayEndAtRelation && !isScalar ? stops.stop(ifRelation: start) : .never
    return paths.value(at: keys, in: .checking(stop, start), skipsNil: path.skipsNil)
  }

  private func member(at path: FieldPath, of base: SQLValue) -> SQLValue {
    paths.value(at: path.keys.map(PathKey.init)[...], in: base)
  }

  private func call(_ function: Function, _ arguments: [ResolvedOperand], in scope: Scope) -> SQLValue {
    let isScalar = function.declaration.readsOnlyScalars
    var values: [SQLValue] = []
    for argument in arguments {
      let value = context.step { self.value(of: argument, in: scope, isScalar: isScalar) }
      values.append(value ?? .missing)
    }
    let first = values.first ?? .missing
    if function == .element, let position = arguments.last?.constant { return element(of: first, at: position) }
    if case .accessor(let accessor) = function, let now = arguments.last?.constant?.date {
      return AccessorWriter(context: context, now: now).apply(accessor, to: first)
    }
    return FunctionWriter(context: context).apply(function, first, values.last ?? .missing)
  }

  /// A constant subscript, which is a step of a path: `tags[0]`, `stats['hp']`.
  private func element(of collection: SQLValue, at position: QueryValue) -> SQLValue {
    if let key = position.string { return links.follow(PathKey(ExactString(key)), from: collection) }
    guard let index = position.integer.flatMap(Int.init(exactly:)) else { return .missing }
    return containers.element(index, of: collection)
  }

  // MARK: Loops

  /// `SUBQUERY(items, $i, $i.price > 5).@count > 0`
  private func anyItem(
    of collection: ResolvedOperand, level: Int, passes body: ResolvedCondition, at origin: Origin, in scope: Scope
  ) -> SQLCondition {
    context.inClause(at: origin) {
      let candidates = CandidateWriter(context: context)
      let isCandidate = candidates.isCandidate(forLoopOver: collection, level: level, body: body, in: scope.table)
      let passes = json.anyItem(of: value(of: collection, in: scope)) {
        item($0, level: level, passes: body, in: scope)
      }
      return isCandidate && passes
    }
  }

  /// `SUBQUERY(items, $i, $i.price > 5)`
  private func items(of collection: SQLValue, level: Int, passing body: ResolvedCondition, in scope: Scope) -> SQLValue
  {
    cases.map(collection) { collection in
      if collection.isMissing { return json.list(of: []) }
      let series = Series(elementClass: collection.pointerClass) { [self] in
        var rows = rows(of: collection)
        let element = rows.element
        rows.keep(where: item(element, level: level, passes: body, in: scope))
        return rows
      }
      return .series(series)
    }
  }

  /// A value for each item: `tags.@count` of each book, in `books.@max.tags.@count`.
  private func values(of each: ResolvedOperand, level: Int, over collection: SQLValue, in scope: Scope) -> SQLValue {
    cases.map(collection) { collection in
      if collection.isMissing { return json.list(of: []) }
      let series = Series { [self] in
        var rows = rows(of: collection)
        let element = rows.element
        if ResolvedPart.operand(each).looksInside(elementAt: level) { rows.keep(where: links.leadsSomewhere(element)) }
        rows.element = value(of: each, in: scope.binding(level, to: element))
        return rows
      }
      return .series(series)
    }
  }

  private func rows(of collection: SQLValue) -> Rows {
    json.items(of: collection) ?? json.spread(json.node(of: collection), where: .never)
  }

  /// A loop's body for one item. If the body reads the item's keys, an undeclared pointer stops the statement first.
  private func item(_ item: SQLValue, level: Int, passes body: ResolvedCondition, in scope: Scope) -> SQLCondition {
    guard body.looksInside(elementAt: level) else { return condition(body, in: scope.binding(level, to: item)) }
    let passes = links.leadsSomewhere(item) && condition(body, in: scope.binding(level, to: item.markedAsChecked))
    return passes.unless(stops.stop(ifReference: item))
  }
}

extension SQLValue {
  /// The same value, for which the stop at an undeclared pointer need not be written again.
  fileprivate var markedAsChecked: SQLValue {
    guard case .json(var node) = self else { return self }
    node.isChecked = true
    return .json(node)
  }
}

extension ValueTest {
  /// Whether no array, object or nil passes.
  fileprivate var passesOnlyScalars: Bool {
    switch self {
    case .oneOf(let list, _): list.allSatisfy { ![.null, .array, .object].contains($0.type) }
    case .ordered(_, let bound, _): bound.type != .array && bound.type != .object
    case .text, .regex, .within, .encloses: true
    case .exists, .contains, .hasElementOutside, .inSubquery, .related, .search, .grantsRead: false
    }
  }
}
