/// One key of a path, ready to apply to cells: `team.name` has two.
package struct PathStep {
  package let name: Bytes
  /// The array index that the key also spells, if any: 2 for the last key of `tags.2`.
  let index: Int?
  /// Whether a pointer must be followed to read the key: true for `name`, and false for `objectId`.
  let leavesPointer: Bool
  package let use: PathKey.Use

  package var mayBeIndex: Bool { index != nil }

  package static func steps(_ keys: some Collection<PathKey>, in arena: inout Arena) -> UnsafeBufferPointer<PathStep> {
    arena.map(keys) { key, arena in
      PathStep(
        name: arena.store(text: key.name.text), index: key.name.arrayIndex, leavesPointer: key.name.leavesPointer,
        use: key.use)
    }
  }
}

/// How a path came to a value, such as through the array `orders` in `orders.total`.
@usableFromInline package enum Arrival {
  /// Through objects alone: `a.b` in `{"a":{"b":1}}`.
  case direct
  /// Through the elements of an array: `a.b` in `{"a":[{"b":1}]}`.
  case throughArray
  /// By a final index, which picks an element and does not open it further: `a.0` in `{"a":[[1]]}`.
  case byIndex
}

// A path reads the same whether its objects are embedded, included or pointed to. A pointer that leads nowhere gives
// "missing", except in an array, where it is passed over.
extension Cell {
  package typealias Steps = Slice<UnsafeBufferPointer<PathStep>>
  /// Reads a key of the object that a pointer or an included object stands for. Nil if that is gone or hidden.
  package typealias Follow = (_ reference: Cell, PathStep, _ isElement: Bool) -> Cell?

  /// The value of a key in an object or a point, or a part of a pointer.
  package func member(named name: Bytes) -> Cell {
    switch self {
    case .object(let members):
      return members.last { $0.key.equals(name) }?.value ?? .missing
    case .pointer, .included:
      guard let reference else { return .missing }
      if name.equals(Bytes(literal: "objectId")) { return reference.id.isEmpty ? .missing : .string(reference.id) }
      return name.equals(Bytes(literal: "className")) ? .string(reference.className) : .missing
    case .point(let point):
      if name.equals(Bytes(literal: "latitude")) { return .double(point.latitude) }
      return name.equals(Bytes(literal: "longitude")) ? .double(point.longitude) : .missing
    default:
      return .missing
    }
  }

  /// Whether, as an element of an array, this is looked into for the next key of a path.
  private var hasMembers: Bool {
    switch self {
    case .object, .included, .pointer, .point, .file, .polygon: true
    default: false
    }
  }

  private func value(of step: PathStep, isElement: Bool = false, _ follow: Follow) -> Cell? {
    step.leavesPointer && type == .pointer ? follow(self, step, isElement) : member(named: step.name)
  }

  /// Whether `visit` accepts any of the values that a field test finds at a path, as MongoDB finds them.
  ///
  /// In an array, each element that is an object gives a value or "missing"; other elements give nothing.
  package func reaches(_ steps: Steps, arrival: Arrival = .direct, follow: Follow, _ visit: (Cell, Arrival) -> Bool)
    -> Bool
  {
    var value = self
    var steps = steps
    while let step = steps.popFirst() {
      guard case .array(let elements) = value else {
        value = value.value(of: step, follow) ?? .missing
        continue
      }
      for element in elements where element.hasMembers {
        guard let next = element.value(of: step, isElement: true, follow) else { continue }
        if next.reaches(steps, arrival: .throughArray, follow: follow, visit) { return true }
      }
      guard let index = step.index, index < elements.count else { return false }
      value = elements[index]
      if steps.isEmpty { return visit(value, .byIndex) }
      guard value.hasMembers || value.isArray else { return false }
    }
    return visit(value, arrival)
  }

  /// The one value that a computed comparison finds at a path. Through an array it is the array of the path's leaves:
  /// `orders.lines.sku` gives every line's sku, of every order.
  package func value(at steps: Steps, skipsNil: Bool = false, in arena: inout Arena, follow: Follow) -> Cell {
    var value = self
    var steps = steps
    while let step = steps.popFirst() {
      guard case .array(let elements) = value else {
        value = value.value(of: step, follow) ?? .missing
        continue
      }
      if let index = step.index {
        value = index < elements.count ? elements[index] : .missing
        continue
      }
      var leaves = ArenaList<Cell>()
      for element in elements {
        guard let next = element.value(of: step, isElement: true, follow) else { continue }
        let found = next.value(at: steps, skipsNil: skipsNil, in: &arena, follow: follow)
        if case .array(let inner) = found {
          for leaf in inner { leaves.append(leaf, in: &arena) }
        } else if !skipsNil || !found.isNil {
          leaves.append(found, in: &arena)
        }
      }
      return .array(leaves.elements)
    }
    return value
  }

  /// The value by which an object sorts: of several, the least ascending and the greatest descending.
  /// Nil stands for an empty array, which sorts before everything.
  package func sortValue(at steps: Steps, descending: Bool, follow: Follow, reading read: (Cell) -> Cell) -> Cell? {
    func onward(from next: Cell) -> Cell? {
      next.sortValue(at: steps.dropFirst(), descending: descending, follow: follow, reading: read)
    }
    guard case .array(let elements) = self else {
      guard let step = steps.first else { return read(self) }
      return onward(from: value(of: step, follow) ?? .missing)
    }
    if let index = steps.first?.index { return index < elements.count ? onward(from: elements[index]) : .null }
    var best: Cell? = steps.isEmpty ? nil : .null
    var isFirst = true
    let better: Order = descending ? .greater : .less
    for element in elements {
      let rival: Cell?
      if let step = steps.first {
        guard let next = element.value(of: step, isElement: true, follow) else { continue }
        rival = onward(from: next)
      } else {
        rival = read(element)
      }
      if isFirst || Self.sortOrder(rival, best) == better { best = rival }
      isFirst = false
    }
    return best
  }

  private static func sortOrder(_ a: Cell?, _ b: Cell?) -> Order {
    if let a, let b { return a.sortOrder(against: b) }
    return Order(a?.sortRank ?? 0, b?.sortRank ?? 0)
  }
}
