extension CollectionFunction {
  private typealias Elements = UnsafeBufferPointer<Cell>

  /// The result for one or two values. Nil counts as an empty collection, and any other single value as one element.
  func apply(_ x: Cell, _ y: Cell, in arena: inout Arena) -> Cell {
    let elements = x.elements(in: &arena)
    switch self {
    case .keys, .values:
      guard x.type == .object || x.isArray else { return .null }
      return .array(entries(ofObjectsAmong: elements, in: &arena))
    case .objects: return .array(Self.present(among: elements, in: &arena))
    case .arrays: return .array(Self.present(among: Self.opened(elements, in: &arena), in: &arena))
    case .distinctObjects: return Self.union.apply(Self.objects.apply(x, y, in: &arena), .null, in: &arena)
    case .distinctArrays: return Self.union.apply(Self.arrays.apply(x, y, in: &arena), .null, in: &arena)
    case .union, .intersection, .difference, .symmetricDifference:
      return .array(combine(elements, y.elements(in: &arena), in: &arena))
    }
  }

  private func entries(ofObjectsAmong elements: Elements, in arena: inout Arena) -> Elements {
    var entries = ArenaList<Cell>()
    for case .object(let members) in elements {
      for member in Cell.distinctMembers(members, in: &arena) {
        entries.append(self == .keys ? .string(member.key) : member.value, in: &arena)
      }
    }
    return entries.elements
  }

  private static func present(among elements: Elements, in arena: inout Arena) -> Elements {
    arena.store(elements.lazy.filter { !$0.isNil })
  }

  private static func opened(_ elements: Elements, in arena: inout Arena) -> Elements {
    var opened = ArenaList<Cell>()
    for element in elements {
      for inner in element.elements(in: &arena) { opened.append(inner, in: &arena) }
    }
    return opened.elements
  }

  /// The values that the function keeps, each once, in the order in which they first occur.
  private func combine(_ left: Elements, _ right: Elements, in arena: inout Arena) -> Elements {
    let leftValues = left.map { QueryValue($0).withoutIncludedObjects }
    let rightValues = right.map { QueryValue($0).withoutIncludedObjects }
    let inLeft = Set(leftValues)
    let inRight = Set(rightValues)
    var seen: Set<QueryValue> = []
    var kept = ArenaList<Cell>()
    for (position, value) in (leftValues + rightValues).enumerated() {
      let isLeft = position < left.count
      // Nothing says that two objects with no id are the same.
      let isKept =
        value.isUnsavedPointer
        ? keeps(inLeft: isLeft, inRight: !isLeft)
        : seen.insert(value).inserted && keeps(inLeft: inLeft.contains(value), inRight: inRight.contains(value))
      if isKept { kept.append(isLeft ? left[position] : right[position - left.count], in: &arena) }
    }
    return kept.elements
  }
}
