import Wherefore

/// Records the readings of one query's results, and of the objects that they include: ten players, and their teams.
struct ResultReadings {
  let reader: StoreReader
  let log: ReadingLog
  let className: String
  let view: Reading.View
  let transaction: Int?
  let areCached: Bool
  let areObserved: Bool

  /// Adds the readings to the log.
  ///
  /// An untyped result is recorded only if it hides something, or was handed out as a model before: a caller who has
  /// seen its newer values may mean to set the older ones again.
  func note(_ results: [QueryObject]) throws {
    let mayLackKeys = !view.viewer.ignoresACLs && !reader.protectedKeys(of: className).isEmpty
    let mayHide = mayLackKeys || !view.projection.included.isEmpty
    guard view.model != nil || mayHide || !log.isEmpty else { return }
    let isShaped = view.projection != Projection() || mayLackKeys
    let shape = ProjectionTree(view.projection)
    var readings: [(ObjectPointer, Reading)] = []
    for shown in objects(in: results, withIncluded: isShaped || areCached) {
      let isWanted = view.model != nil || !log[shown.pointer].isEmpty
      guard isWanted || mayHide else { continue }
      let stored = isShaped ? try reader.storedObject(shown.pointer) : shown.object
      let hidden = isShaped ? parts(of: stored ?? [:], hiddenIn: shown, by: shape) : HiddenParts()
      guard isWanted || !hidden.isEmpty, let object = areCached ? storedForm(of: shown) : stored else { continue }
      var view = view
      view.path = shown.path
      let reading = Reading(
        view: view, shown: shown.object, object: object, hidden: hidden, everHidden: hidden, transaction: transaction)
      readings.append((shown.pointer, reading))
    }
    log.add(readings, areCached: areCached, areObserved: areObserved)
  }

  /// The included objects, each once for each path to it, and then the results.
  private func objects(in results: [QueryObject], withIncluded: Bool) -> [ShownObject] {
    let roots = results.map { ShownObject(className: className, object: $0, path: []) }
    guard withIncluded else { return roots }
    var included: [ShownObject] = []
    var seen: [[ExactString]: Set<ObjectPointer>] = [:]
    var waiting = roots.flatMap(\.included)
    while let next = waiting.popLast() {
      guard seen[next.path, default: []].insert(next.pointer).inserted else { continue }
      included.append(next)
      waiting += next.included
    }
    return included + roots
  }

  /// What the stored object has and the shown one lacks. A key that was not selected does not count, since no model of
  /// these results has it.
  private func parts(of stored: QueryObject, hiddenIn shown: ShownObject, by root: ProjectionTree) -> HiddenParts {
    let shape = shown.path.reduce(root) { $0.below[$1] ?? .whole }
    let selected = stored.keeping { key, _ in shape.keeps(key) }
    let protected = reader.protectedKeys(of: shown.className)
    return HiddenParts(
      keys: protected.filter { shown.object[$0.text] == nil && selected[$0.text] != nil },
      links: PlacedPointer.all(in: selected).subtracting(PlacedPointer.all(in: shown.object)))
  }

  /// Nil for a cached object that the store could not hold.
  private func storedForm(of shown: ShownObject) -> QueryObject? {
    let levels = reader.options.limits.rowNesting
    return try? StoredForm(shown.object, className: shown.className, directory: reader.directory, levels: levels).object
  }
}

/// A result, or an object that one includes: the team `t1` at the path `["team"]`.
private struct ShownObject {
  let className: String
  let object: QueryObject
  let path: [ExactString]

  var pointer: ObjectPointer { ObjectPointer(className: className, objectId: object.objectId ?? "") }

  /// The objects that it includes directly, and not those that they include.
  var included: [ShownObject] { object.members.flatMap { Self.objects(in: $0.value, at: path + [$0.key]) } }

  private static func objects(in value: QueryValue, at path: [ExactString]) -> [ShownObject] {
    guard let object = value.object else { return value.children.flatMap { objects(in: $0, at: path) } }
    guard let className = value.includedClass else {
      return object.members.flatMap { objects(in: $0.value, at: path + [$0.key]) }
    }
    return [ShownObject(className: className, object: object, path: path)]
  }
}
