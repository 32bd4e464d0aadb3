/// A function that gives a collection: `stock.@allKeys`, `books.@distinctUnionOfObjects.genre`, `tags UNION labels`.
package enum CollectionFunction: Hashable, Sendable, CaseIterable {
  /// The keys or the values of an object, in the order of the keys: `stock.@allKeys`.
  case keys, values
  /// The values that are not nil, and the same without repeats: `books.@unionOfObjects.genre`.
  case objects, distinctObjects
  /// The same, with each array among the values opened: `books.@unionOfArrays.tags`.
  case arrays, distinctArrays
  /// The operators `UNION`, `INTERSECT` and `MINUS`.
  case union, intersection, difference
  /// What is in only one of two collections. The resolver compares sets by it, and no format string can spell it.
  case symmetricDifference

  package var declaration: FunctionDeclaration {
    switch self {
    case .keys: .collection("allKeys", of: [.object])
    case .values: .collection("allValues", of: [.object])
    case .objects: .collection("unionOfObjects")
    case .distinctObjects: .collection("distinctUnionOfObjects")
    case .arrays: .collection("unionOfArrays")
    case .distinctArrays: .collection("distinctUnionOfArrays")
    case .union, .intersection, .difference, .symmetricDifference:
      FunctionDeclaration(arity: 2, takes: nil, gives: .value(.array))
    }
  }

  /// Whether the keys after it say what is collected, as `genre` does in `books.@unionOfObjects.genre`.
  package var collectsKey: Bool { [.objects, .distinctObjects, .arrays, .distinctArrays].contains(self) }

  /// Whether the order of the result means nothing, so that it equals any collection with the same members.
  var givesSet: Bool { ![.values, .objects, .arrays].contains(self) }

  /// For a function of two collections: whether it keeps a value that is in the left, the right or both.
  package func keeps(inLeft: Bool, inRight: Bool) -> Bool {
    switch self {
    case .intersection: inLeft && inRight
    case .difference: inLeft && !inRight
    case .symmetricDifference: inLeft != inRight
    case .union, .keys, .values, .objects, .distinctObjects, .arrays, .distinctArrays: true
    }
  }
}
