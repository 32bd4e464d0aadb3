import WhereforeCore

/// The objects that a query's paths lead to, as one viewer may see them: for `team.town`, the town of each `Team`.
///
/// A class is read once, when it is first needed, and only the keys that the paths name are kept. Where the source has
/// an object, it wins over a copy that came included in a row. Any number of threads may share a graph.
final class ObjectGraph: @unchecked Sendable {
  /// Cells by the id of their object.
  private typealias Table = [ExactString: Cell]

  /// What is read from the source at once: a class, or only the object with an id.
  private struct Portion: Hashable {
    let className: ExactString
    let id: ExactString?
  }

  /// The objects of a class that one operation may read, such as the `Team`s that the viewer may get.
  private struct View: Hashable {
    let className: ExactString
    /// Nil for every object, readable or not.
    let operation: Access.Operation?
  }

  /// The members of a Relation such as `fans` of `Team`: all of them, or if `isFiltered` those that the viewer may
  /// read.
  private struct RelationView: Hashable {
    let join: JoinClass
    let memberClass: ExactString
    let isFiltered: Bool
  }

  let access: Access?
  let executor: Executor
  /// The keys that are read from other objects; nil for all. It changes only while the program is being built.
  var wantedKeys: Set<ExactString>? = []

  private let lock = Lock()
  private var arena = Arena()
  private var objects: [Portion: Table] = [:]
  private var ids: [View: Set<ExactString>] = [:]
  private var visibility: [View: Program] = [:]
  private var relations: [RelationView: Table] = [:]

  init(access: Access?, executor: Executor) {
    self.access = access
    self.executor = executor
  }

  /// The object that a pointer or an included object stands for, as a row. Nil if it is gone or hidden.
  func object(for value: Cell, className: String, id: ExactString) throws -> Cell? {
    executor.demands?.note(.object(ObjectPointer(className: className, objectId: id.text)))
    if executor.canRead(className), let stored = try table(of: className, for: id)[id] { return stored }
    guard case .included = value, try !isInSource(id, className: className) else { return nil }
    return try passesVisibility(value, className: className, for: .find) ? value.asRow : nil
  }

  /// Whether an included object may be shown: its own ACL must allow that, and so must the source's copy.
  func mayShow(_ included: Cell, className: String, id: ExactString) throws -> Bool {
    guard try passesVisibility(included, className: className, for: .get) else { return false }
    return try !isInSource(id, className: className) || ids(of: className, readableBy: .get).contains(id)
  }

  func isInSource(_ id: ExactString, className: String) throws -> Bool {
    executor.demands?.note(.object(ObjectPointer(className: className, objectId: id.text)))
    return try executor.canRead(className) && ids(of: className, readableBy: nil).contains(id)
  }

  /// The pointers to the members of one object's Relation.
  func members(
    of join: JoinClass, in memberClass: String, owner: ExactString, reading: PathKey.RelationReading, at origin: Origin
  )
    throws -> Cell
  {
    executor.demands?.note(.members(of: join, memberClass: ExactString(memberClass), owner: owner))
    let isFiltered = access != nil && reading != .namedMembers
    let view = RelationView(join: join, memberClass: ExactString(memberClass), isFiltered: isFiltered)
    let members = try remembering(view, in: \.relations) { try readRelation(view, at: origin) }[owner]
    return members ?? (reading == .members ? .array(UnsafeBufferPointer(start: nil, count: 0)) : .missing)
  }

  /// Reads a class now, so that it need not be read while rows are being tested.
  func load(_ className: String) throws {
    if executor.canRead(className), !executor.fetchesById { _ = try table(of: className, for: nil) }
  }

  /// A table that has the object with this id, if the source does.
  private func table(of className: String, for id: ExactString?) throws -> Table {
    let portion = Portion(className: ExactString(className), id: executor.fetchesById ? id : nil)
    return try remembering(portion, in: \.objects) {
      var table = Table()
      let ids = portion.id.map { [$0.text] }
      let query = ResolvedQuery(
        className: className, filter: ids.map(ResolvedCondition.hasId) ?? .constant(true), access: access)
      try executor.forEachObject(of: query, ids: ids, keys: wantedKeys?.union(["objectId"])) { object in
        guard let id = object.objectId.map({ ExactString($0) }), table[id] == nil else { return }
        table[id] = Cell(constant: .object(object), in: &arena).asRow
      }
      return table
    }
  }

  private func ids(of className: String, readableBy operation: Access.Operation?) throws -> Set<ExactString> {
    try remembering(View(className: ExactString(className), operation: operation), in: \.ids) {
      let query = ResolvedQuery(
        className: className, filter: .constant(true), access: operation == nil ? nil : access,
        operation: operation ?? .find)
      return Set(
        try executor.values(of: .path(.objectId), in: query, at: .unknown).compactMap(\.string).map { ExactString($0) })
    }
  }

  private func passesVisibility(_ included: Cell, className: String, for operation: Access.Operation) throws -> Bool {
    guard let access else { return true }
    let program = try remembering(View(className: ExactString(className), operation: operation), in: \.visibility) {
      try executor.program(
        for: ResolvedQuery(className: className, filter: .constant(true), access: access, operation: operation))
    }
    return try program.matches(included)
  }

  private func readRelation(_ view: RelationView, at origin: Origin) throws -> Table {
    var links = try executor.links(of: view.join, owner: nil, at: origin)
    let className = view.memberClass.text
    if view.isFiltered, !links.isEmpty {
      guard executor.canRead(className) else { throw Executor.sourceNeeded(for: className, at: origin) }
      let readable = try ids(of: className, readableBy: .find)
      links = links.filter { readable.contains(ExactString($0.member)) }
    }
    return Dictionary(grouping: links) { ExactString($0.owner) }.mapValues { links in
      let ids = Set(links.map { ExactString($0.member) }).inOrder()
      return Cell(
        constant: .array(ids.map { .pointer(ObjectPointer(className: className, objectId: $0.text)) }), in: &arena)
    }
  }

  private func remembering<Key, Value>(
    _ key: Key, in cache: ReferenceWritableKeyPath<ObjectGraph, [Key: Value]>, _ make: () throws -> Value
  ) rethrows -> Value {
    try lock.holding {
      if let known = self[keyPath: cache][key] { return known }
      let value = try make()
      self[keyPath: cache][key] = value
      return value
    }
  }
}
