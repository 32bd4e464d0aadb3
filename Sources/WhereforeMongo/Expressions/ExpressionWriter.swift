import WhereforeCore

/// Writes conditions and values as aggregation expressions: `wins > losses` becomes a `$gt` with a test of both types.
///
/// MongoDB orders values across types, and fails the whole command on an operand of the wrong one. So each operator is
/// guarded, unless the schema settles the type.
struct ExpressionWriter {
  let scope: Scope
  /// What the viewer may read through pointers.
  let access: Access?
  let row: Row
  /// The element in scope at each level.
  var elements: [Int: Term] = [:]

  var context: MongoContext { scope.context }
  var storage: Storage { context.storage }

  init(scope: Scope, access: Access?, row: Row? = nil) {
    self.scope = scope
    self.access = access
    self.row = row ?? scope.row
  }

  func truth(of condition: ResolvedCondition) -> MongoValue {
    context.nested(.clause) { outermostTruth(of: askingJoinRows(condition)) } ?? false
  }

  func term(_ operand: ResolvedOperand) -> Term { context.nested(.clause) { outermostTerm(of: operand) } ?? .null }

  private func outermostTruth(of condition: ResolvedCondition) -> MongoValue {
    switch condition {
    case .constant(let truth): return .bool(truth)
    case .all(let parts): return .and(parts.map(truth(of:)))
    case .any(let parts): return .or(parts.map(truth(of:)))
    case .not(let inner): return .not(truth(of: inner))
    case let clause:
      return context.at(clause.origin ?? context.origin) {
        context.nested(.clause) { truth(ofClause: clause) } ?? false
      }
    }
  }

  private func outermostTerm(of operand: ResolvedOperand) -> Term {
    switch operand {
    case .constant(let value): return isStorable(value) ? Term(constant: value) : .null
    case .path(let path): return value(of: reach(path, for: .value), skipsNil: path.skipsNil)
    case .member(let base, let path): return member(path, of: base)
    case .list(let items): return list(items.map(term))
    case .call(let function, let arguments): return call(function, arguments)
    case .filter(let collection, let level, let body):
      return filtered(collection, level: level, by: body)
    case .map(let collection, let level, let value): return mapped(collection, level: level, to: value)
    case .choice(let condition, let first, let second): return choice(condition, first, second)
    case .rowPointer(let className):
      if !storage.isParse { context.refuse(Storage.needsParse("A pointer to the object itself").message) }
      return Term(.pointer(to: className, id: row.value(of: "_id")), .pointer)
    }
  }

  /// Gives `body` a term that costs nothing to repeat.
  func bind(_ term: Term, _ body: (Term) -> MongoValue) -> MongoValue {
    context.bind(term.value) { body(term.with($0)) }
  }

  func bind(_ first: Term, _ second: Term, _ body: (Term, Term) -> MongoValue) -> MongoValue {
    context.bind(first.value, second.value) { body(first.with($0), second.with($1)) }
  }

  /// The same, where what `body` knows of its result is kept.
  func deriving(from term: Term, _ body: (Term) -> Term) -> Term {
    var result = Term.null
    let value = bind(term) { bound in
      result = body(bound)
      return result.value
    }
    return result.with(value)
  }

  /// A value as a collection: nil is empty, and any other single value is its one element.
  func members(of term: Term) -> MongoValue {
    if term.type == .array { return term.value.ifNil([]) }
    return bind(term) { .when(isOfType(.array, $0), $0.value, else: .when($0.value.isNotNil, [$0.value], else: [])) }
  }

  private func truth(ofClause clause: ResolvedCondition) -> MongoValue {
    switch clause {
    case .field(let path, let test, _): return fieldTest(test, at: path)
    case .value(_, .grantsRead(let readers), _): return grantsRead(to: readers)
    case .value(let operand, let test, _): return isStorable(test) ? passes(term(operand), test) : false
    case .relation(let left, let test, let right, let options, _): return holds(term(left), test, term(right), options)
    case .some(let collection, let level, let body, _):
      let list = loopMembers(of: collection, looksInside: body.looksInside(elementAt: level))
      return context.some(list.value) { inLoop(level, at: list.member($0)).truth(of: body) }
    case .constant, .all, .any, .not: return truth(of: clause)
    }
  }

  private func member(_ path: FieldPath, of base: ResolvedOperand) -> Term {
    let found = value(of: reach(path.keys.map(PathKey.init), from: term(base), for: .value), skipsNil: false)
    // Paths and subscripts in turn would otherwise build something too deep to take apart again.
    return context.attempt { () throws(Refusal) in try CommandLimits.check(found.value) } == nil ? .null : found
  }

  private func list(_ items: [Term]) -> Term {
    let array = MongoValue.array(items.map(\.value))
    return Term.either(items, array).list(array)
  }

  private func choice(_ condition: ResolvedCondition, _ first: ResolvedOperand, _ second: ResolvedOperand) -> Term {
    let terms = [term(first), term(second)]
    return .either(terms, .when(truth(of: condition), terms[0].value, else: terms[1].value))
  }

  private func filtered(_ collection: ResolvedOperand, level: Int, by body: ResolvedCondition) -> Term {
    let list = loopMembers(of: collection, looksInside: body.looksInside(elementAt: level))
    return list.with(context.filter(list.value) { inLoop(level, at: list.member($0)).truth(of: body) })
  }

  private func mapped(_ collection: ResolvedOperand, level: Int, to value: ResolvedOperand) -> Term {
    let list = loopMembers(of: collection, looksInside: ResolvedPart.operand(value).looksInside(elementAt: level))
    var each = Term.null
    let values = context.map(list.value) { element in
      each = inLoop(level, at: list.member(element)).term(value)
      return each.value
    }
    return each.list(values)
  }

  /// What a loop runs over. One that looks into its elements passes over the pointers that lead nowhere.
  private func loopMembers(of collection: ResolvedOperand, looksInside: Bool) -> Term {
    let found = term(collection)
    var list = found.member(.null).list(members(of: found))
    list.sources = found.sources
    return looksInside ? list.with(context.filter(list.value) { leadsSomewhere(list.member($0)) }) : list
  }

  private func inLoop(_ level: Int, at element: Term) -> ExpressionWriter {
    var inner = self
    inner.elements[level] = element
    return inner
  }
}
