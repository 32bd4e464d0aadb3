import WhereforeCore

// Computed values, as `Function.apply` gives them.
extension SQLWriter {
  func datum(of term: Term, in scope: Scope) -> Datum {
    switch term {
    case .constant(let value): return datum(of: value)
    case .path(let path):
      let (datum, keys) = start(of: path, in: scope)
      return value(at: keys, in: datum)
    case .member(let base, let path): return value(at: path.keys[...], in: datum(of: base, in: scope))
    case .list(let terms): return list(of: terms.map { datum(of: $0, in: scope) })
    case .call(let function, let arguments):
      let values = arguments.map { argument in step { datum(of: argument, in: scope) } ?? .missing }
      if function == .element, let collection = values.first, let position = arguments.last?.constant {
        return position.string.map { member(ExactString($0), of: collection) }
          ?? position.integer.flatMap(Int.init(exactly:)).map { element($0, of: collection) } ?? .missing
      }
      return apply(function, values.first ?? .missing, values.last ?? .missing)
    case .filter(let collection, let level, let body):
      return filter(datum(of: collection, in: scope)) { [self] in truth(of: body, in: scope.binding(level, to: $0)) }
    case .lookup(let pointer, let selection):
      return lookUp(datum(of: .path(pointer), in: scope), selection)
    }
  }

  private func list(of items: [Datum]) -> Datum {
    .series(
      Series(origin: .list(items)) { [self] in
        spread(JSONNode(.expression(json(of: list(of: items))), type: .array), where: .never)
      })
  }

  private func filter(_ collection: Datum, _ body: @escaping (Datum) -> Truth) -> Datum {
    map(collection) { collection in
      guard !collection.isMissing else { return list(of: []) }
      return .series(
        Series { [self] in
          var rows = items(of: collection) ?? spread(node(of: collection), where: .never)
          rows.filter = rows.filter && body(rows.element)
          return rows
        })
    }
  }

  private func apply(_ function: Function, _ x: Datum, _ y: Datum) -> Datum {
    switch function {
    case .math(let function): arithmetic(function, x, y)
    case .bits(let function): bits(function, x, y)
    case .aggregate(let function): aggregate(function, of: x)
    case .element: element(of: x, at: y)
    case .lastElement:
      map(x.asJSON(.array)) {
        orderedElements(of: $0).map { .fetched($0.row(orderedBy: $0.order(descending: true))) } ?? .missing
      }
    case .length: length(of: x)
    case .lengths: x.isUntyped ? length(of: x) : mappingLeaves(of: x) { [self] in length(of: $0) }
    case .lowercase, .uppercase:
      text(of: x).map { .scalar(Scalar(engine.changeCase(of: $0, toUpper: function == .uppercase), .string)) }
        ?? .missing
    case .dateSince2001: date(secondsSince2001: x)
    case .point: point(latitude: x, longitude: y)
    case .distance: distance(x, y)
    }
  }

  private func length(of datum: Datum) -> Datum {
    text(of: datum).map { .scalar(Scalar("length(\($0))", .number, .integer)) } ?? .missing
  }

  /// A subscript that is known only when the query runs.
  private func element(of collection: Datum, at position: Datum) -> Datum {
    map(collection.asJSON) { collection in
      if case .series = collection { _ = orderedElements(of: collection) }
      let node = node(of: collection)
      var byIndex = Datum.missing
      if let index = wholeNumber(position), var rows = elements(of: .json(node)) {
        rows.filter = .atom("\(rows.position) = \(index)")
        byIndex = .fetched(rows)
      }
      let byKey = text(of: position).map { member(named: $0, of: node) } ?? .missing
      return .choice(isArray(collection), byIndex, otherwise: byKey)
    }
  }
}
