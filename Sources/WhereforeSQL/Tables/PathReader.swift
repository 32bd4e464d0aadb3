import WhereforeCore

/// Reads the one value at the end of a path, as `Cell.value(at:)` does.
///
/// Through an array that is the array of the path's leaves: `items.price` gives every price.
struct PathReader: ContextWriter {
  /// SQLite joins at most 64 tables.
  private static let mostJoins = 60

  let links: LinkReader
  var context: SQLContext { links.context }

  /// With `skipsNil`, an array of leaves leaves out those that are nil.
  func value(at keys: ArraySlice<PathKey>, in start: SQLValue, skipsNil: Bool = false) -> SQLValue {
    guard let key = keys.first else { return start }
    return cases.map(json.holder(of: key, start)) { holder in
      let leaves = leaves(at: keys, in: holder, skipsNil: skipsNil)
      if let leaves, holder.type == .array { return leaves.array }
      let onward = value(at: keys.dropFirst(), in: next(key, from: holder), skipsNil: skipsNil)
      guard let leaves else { return onward }
      return .choice(leaves.isArray, leaves.array, otherwise: onward)
    }
  }

  /// One step, in which digits are an index if the value turns out to be an array.
  private func next(_ key: PathKey, from value: SQLValue) -> SQLValue {
    guard let index = key.name.arrayIndex else { return links.follow(key, from: value) }
    return cases.map(value) { value in
      .choice(
        types.isArray(value), containers.element(index, of: value), otherwise: containers.member(key.name, of: value))
    }
  }

  /// What the path gives where the holder is an array. Nil if it never is, or the next key is an index.
  private func leaves(at keys: ArraySlice<PathKey>, in holder: SQLValue, skipsNil: Bool)
    -> (isArray: SQLCondition, array: SQLValue)?
  {
    let isArray = types.isArray(holder)
    guard keys.first?.name.arrayIndex == nil, !isArray.isNever else { return nil }
    let series = Series(presence: isArray) { rows(at: keys, inArray: holder, skipsNil: skipsNil) }
    return (isArray, .series(series))
  }

  /// A row for each leaf. Each array on the way joins one more table.
  private func rows(at keys: ArraySlice<PathKey>, inArray array: SQLValue, skipsNil: Bool) -> Rows {
    var rows = containers.elements(of: array) ?? json.spread(json.node(of: array))
    rows.precondition = .always
    var isElement = true
    for key in keys {
      if !isElement, key.name.arrayIndex == nil { isElement = open(&rows, keepingNil: true) }
      let holder = rows.element
      if isElement, key.name.leavesPointer { rows.keep(where: links.leadsSomewhere(holder)) }
      rows.element = next(key, from: holder)
      isElement = false
    }
    open(&rows, keepingNil: !skipsNil)
    if rows.joins.count + rows.listings.count > Self.mostJoins {
      context.refuse("The path passes too many arrays to write as SQL.", as: .targetLimit)
    }
    return rows
  }

  /// Goes on to the elements of each row's value. False if that can be no array, and so stays as it is.
  @discardableResult
  private func open(_ rows: inout Rows, keepingNil: Bool) -> Bool {
    let value = rows.element
    guard value.mayBeArray, !value.isUntyped else {
      if !keepingNil { rows.keep(where: types.isNil(value).negated) }
      return false
    }
    if case .series(let series) = value, case .relation = series.origin, let members = containers.elements(of: value) {
      rows.join(members)
      return true
    }
    let node = json.node(of: value)
    let isKept = keepingNil ? .always : types.isNil(value).negated
    rows.join(json.spread(node, of: value.pointerClass, where: isKept))
    return true
  }
}
