import WhereforeCore

/// The keys that a query reads below a value: for `author.name == 'Kim'`, `author`, and below that `name`.
///
/// Models may refer back to each other without end, so a matcher reads of them only what is wanted.
package final class WantedKeys {
  package private(set) var below: [ExactString: WantedKeys] = [:]
  /// Whether the value is compared as a whole.
  private(set) var isWhole = false
  /// Whether a sub-query tests the object that the value points to.
  private(set) var isSelected = false

  private init() {}

  /// What a query reads of its rows.
  package convenience init(of query: ResolvedQuery) {
    self.init()
    let scope = Scope(rows: [self])
    scope.read(query.filter)
    scope.read(query.visibility)
    for ordering in query.shape.order { _ = scope.places(of: .path(ordering.path)) }
  }

  private func descendant(at keys: [ExactString]) -> WantedKeys {
    keys.reduce(self) { place, key in
      let child = place.below[key] ?? WantedKeys()
      place.below[key] = child
      return child
    }
  }

  /// The places that the row and each loop's element stand for: in `SUBQUERY(items, $i, …)`, `$i` stands for `items`.
  private struct Scope {
    let rows: [WantedKeys]
    var elements: [Int: [WantedKeys]] = [:]

    func read(_ condition: ResolvedCondition) {
      switch condition {
      case .constant, .all, .any, .not:
        for case .condition(let part) in ResolvedPart.condition(condition).children { read(part) }
      case .field(let path, let test, _): read(test, at: places(of: .path(path)))
      case .value(let operand, let test, _): read(test, at: places(of: operand))
      case .relation(let left, _, let right, _, _):
        for place in places(of: .list([left, right])) { place.isWhole = true }
      case .some(let collection, let level, let body, _): _ = places(of: .filter(collection, level: level, body))
      }
    }

    private func read(_ test: ValueTest, at places: [WantedKeys]) {
      var constants: [QueryValue] = []
      switch test {
      case .inSubquery(let subquery) where subquery.value == nil:
        for place in places { place.isSelected = true }
        return Scope(rows: places).read(subquery.query.filter)
      case .inSubquery, .grantsRead: constants = [[:]]
      case .oneOf(let values, _), .hasElementOutside(let values): constants = values
      case .contains(let needle, _, _): constants = [needle]
      case .exists, .ordered, .text, .regex, .within, .encloses, .related, .search: break
      }
      guard constants.contains(where: { $0.type == .object || $0.type == .array }) else { return }
      for place in places { place.isWhole = true }
    }

    /// The places that an operand's value, or the elements of that, may come from.
    func places(of operand: ResolvedOperand) -> [WantedKeys] {
      switch operand {
      case .constant, .rowPointer: return []
      case .path(let path):
        let starts = if let level = path.element { elements[level] ?? [] } else { rows }
        return starts.map { $0.descendant(at: path.keys) }
      case .member(let base, let path): return places(of: base).map { $0.descendant(at: path.keys) }
      case .list(let items): return items.flatMap(places)
      case .choice(let condition, let first, let second):
        read(condition)
        return places(of: first) + places(of: second)
      case .filter(let collection, let level, let body):
        var inner = self
        inner.elements[level] = places(of: collection)
        inner.read(body)
        return inner.elements[level] ?? []
      case .map(let collection, let level, let value):
        var inner = self
        inner.elements[level] = places(of: collection)
        return inner.places(of: value)
      case .call(let function, let arguments):
        let found = arguments.flatMap(places)
        // A subscript that is not a number may name any key.
        let readsAnyKey = function == .element && arguments.last?.constant?.type != .number
        if readsAnyKey || function.comparesOrListsMembers {
          for place in found { place.isWhole = true }
        }
        return found
      }
    }
  }
}

extension Function {
  fileprivate var comparesOrListsMembers: Bool {
    if case .collection(let function) = self { function != .objects && function != .arrays } else { false }
  }
}
