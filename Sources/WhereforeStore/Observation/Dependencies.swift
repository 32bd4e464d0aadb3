import Wherefore

/// All that an observer's results rest on, besides the objects of its own class.
struct Dependencies {
  /// As much of a ``Directory`` as can change what a query on some keys means.
  private struct Structure: Equatable {
    let catalog: SchemaCatalog?
    let types: [ExactString: [ExactString: FieldType]]
    let relations: Set<JoinClass>

    init(_ directory: Directory, keys: Set<ExactString>) {
      catalog = directory.catalog
      let inferred = catalog == nil ? directory.types.fields : [:]
      types = inferred.mapValues { $0.filter { keys.contains($0.key) } }.filter { !$0.value.isEmpty }
      relations = Set(directory.relations.keys.filter { keys.contains($0.key) })
    }
  }

  private static let roleTopics: Set<Topic> = [.objects("_Role"), Topic(.usersOfRole), Topic(.rolesOfRole)]

  /// Every key that the query names, at any depth.
  private let keys: Set<ExactString>
  private let structure: Structure
  private let viewer: Viewer
  /// What is followed whatever the runs read.
  private var fixedTopics: Set<Topic> = []
  /// The classes and Relations that sub-queries, paths and rules read.
  private var classes: Set<ExactString> = []
  private var includedClasses: Set<ExactString> = []
  /// The ids of the results that each included object is, or once was, a part of.
  private var holders: [ObjectPointer: Set<ExactString>] = [:]
  /// The objects that were to be included, but are gone or hidden. It is not known which results point to them.
  private var absent: Set<ObjectPointer> = []
  /// How many more entries those two may take. Only a whole run shows which ones are no longer needed.
  private var room = 0

  init(of query: ObjectQuery, label: String?, compiled: StoreReader.Compiled, directory: Directory) {
    var keys: Set<ExactString> = []
    query.forEachPart { part, _, _ in if case .key(let key, _) = part { keys.formUnion(key.path.keys) } }
    self.keys = keys
    structure = Structure(directory, keys: keys)
    viewer = compiled.viewer
    if viewer.isAuthenticated { fixedTopics = Self.roleTopics }
    if let label { fixedTopics.insert(.label(ExactString(label))) }
    // A Relation that no catalog or mark describes gets its class from whichever objects have its members' ids.
    let guessesClass = directory.catalog == nil && directory.unmarkedRelations.keys.contains { keys.contains($0.key) }
    if compiled.query.readsClock || guessesClass { fixedTopics.insert(.anything) }
  }

  var topics: Set<Topic> { fixedTopics.union(classes.union(includedClasses).map(Topic.objects)) }

  /// Whether so much has been included since the last whole run that another is due, to forget what has left.
  var isOvergrown: Bool { room < 0 }

  /// Takes in what a whole run read.
  mutating func start(with reads: ReadLog, results: [QueryObject]) {
    add(reads, results: results)
    room = 1000 + absent.count + holders.values.reduce(0) { $0 + $1.count }
  }

  /// Takes in what a run read to give some results.
  mutating func add(_ reads: ReadLog, results: [QueryObject]) {
    classes.formUnion(reads.classes)
    guard !reads.objects.isEmpty else { return }
    includedClasses.formUnion(reads.objects.map { ExactString($0.className) })
    var missing = reads.objects
    for result in results {
      let id = result.id
      QueryValue.object(result).forEachIncludedObject { pointer in
        if holders[pointer, default: []].insert(id).inserted { room -= 1 }
        missing.remove(pointer)
      }
    }
    for pointer in missing where absent.insert(pointer).inserted { room -= 1 }
  }

  /// The ids of the objects that a change may move, alter, add or remove. Nil if that may be any.
  func ids(affectedUnder topic: Topic, by pointer: ObjectPointer?, className: String, directory: Directory)
    -> Set<ExactString>?
  {
    switch topic {
    case .anything: return nil
    case .structure: return Structure(directory, keys: keys) == structure ? [] : nil
    case .label:
      return pointer.map { ExactString($0.className) == ExactString(className) ? [ExactString($0.objectId)] : [] }
    case .objects(let changedClass):
      guard !classes.contains(changedClass) else { return nil }
      guard includedClasses.contains(changedClass) else { return [] }
      guard let pointer, !absent.contains(pointer) else { return nil }
      return holders[pointer] ?? []
    }
  }

  func hasSameRoles(as other: Viewer) -> Bool { Set(viewer.readers ?? []) == Set(other.readers ?? []) }
}

extension QueryValue {
  func forEachIncludedObject(_ visit: (ObjectPointer) -> Void) {
    if let includedPointer { visit(includedPointer) }
    for child in children { child.forEachIncludedObject(visit) }
  }
}
