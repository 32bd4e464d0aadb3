import WhereforeCore

/// Follows one path of a query, such as `team.coach.name`, from object to object, and blames its clause for a fault.
final class Route: @unchecked Sendable {
  /// What following has cost on the current row, and the fault that stopped it, such as a pointer with no source.
  struct Trail {
    var work = 0
    let limit: Int
    var fault: QueryError?
  }

  /// A key that is read through a pointer: `coach` of a `Team`.
  private struct Passage: Hashable {
    let className: ExactString
    let key: ExactString
  }

  /// The route of every path in a ``DetachedProgram``. Each step on it fails.
  static let closed = Route(
    [], from: "", in: ObjectGraph(access: nil, executor: Executor(source: nil, limits: QueryLimits())), at: .unknown)

  private static var closedFault: QueryError {
    QueryError(.sourceNeeded, "The query reads a Relation or another object, but was given no source of objects.")
  }

  private let graph: ObjectGraph
  private let path: FieldPath
  private let origin: Origin
  /// The class of the row that the path starts from, and how a Relation under its first key is read.
  private let rowClass: String
  private let firstKey: PathKey?
  private let lock = Lock()
  private var permitted: Set<Passage> = []

  init(_ keys: [PathKey], from rowClass: String, in graph: ObjectGraph, at origin: Origin) {
    self.graph = graph
    self.path = FieldPath(keys.map(\.name))
    self.origin = origin
    self.rowClass = rowClass
    self.firstKey = keys.first
  }

  /// A key of the object that a pointer or an included object stands for. Nil if there is none to read.
  func follow(_ value: Cell, _ step: PathStep, isElement: Bool, _ trail: inout Trail) -> Cell? {
    attempt(&trail) {
      guard let reference = value.reference else { return nil }
      let key = ExactString(step.name.text)
      let className = reference.className.text
      let id = ExactString(reference.id.text)
      if let obstacle = obstacle(to: key, step.use, of: value, className: className) {
        guard step.use.isTentative, isElement || key == "self" else { throw obstacle }
        return nil
      }
      guard let object = try graph.object(for: value, className: className, id: id) else { return nil }
      let found = object.member(named: step.name)
      if key.isTimestampKey { return (try? found.asTimestamp()) ?? found }
      // A model holds the members itself, where a stored object has only a mark.
      let declared = found.isArray ? nil : graph.executor.catalog?.type(of: key, in: className)
      guard let memberClass = declared?.isRelation == true ? declared?.targetClass : found.relationClass?.text else {
        return found
      }
      let join = JoinClass(key: key.text, owner: className)
      return try graph.members(of: join, in: memberClass, owner: id, reading: step.use.relation, at: origin)
    }
  }

  /// Whether a value is no pointer, or one whose object is there to read.
  func leadsSomewhere(_ value: Cell, _ trail: inout Trail) -> Bool {
    guard let reference = value.reference else { return true }
    let found = attempt(&trail) {
      let className = reference.className.text
      if let obstacle = graph.access?.refusal(of: className, at: origin) ?? absence(of: value, className: className) {
        throw obstacle
      }
      return try graph.object(for: value, className: className, id: ExactString(reference.id.text))
    }
    return found != nil
  }

  /// The members of the Relation under the path's first key, for the row with this id.
  func members(in memberClass: String, owner id: Cell, _ trail: inout Trail) -> Cell {
    let found = attempt(&trail) {
      try members(in: memberClass, owner: ExactString(QueryValue(id).string ?? ""))
    }
    return found ?? .missing
  }

  func members(in memberClass: String, owner: ExactString) throws -> Cell {
    guard let firstKey, !rowClass.isEmpty else {
      throw QueryError(
        .classNeeded, "\(path.quoted) reads a Relation, so the query needs the name of its class.", at: origin)
    }
    let join = JoinClass(key: firstKey.name.text, owner: rowClass)
    return try graph.members(of: join, in: memberClass, owner: owner, reading: firstKey.use.relation, at: origin)
  }

  /// Why a key cannot be read through a pointer: the viewer may not, or its object is not at hand. Nil if it can.
  private func obstacle(to name: ExactString, _ use: PathKey.Use, of value: Cell, className: String) -> QueryError? {
    let passage = Passage(className: ExactString(className), key: name)
    if let access = graph.access,
      access.isRestricted && !use.isDeclared || !lock.holding({ permitted.contains(passage) })
    {
      var key = PathKey(name)
      key.use = use
      if let refusal = access.refusal(following: key, into: className, at: origin) { return refusal }
      lock.holding { _ = permitted.insert(passage) }
    }
    return absence(of: value, className: className)
  }

  /// The error for a pointer whose object no source can give. Nil for any other value.
  private func absence(of value: Cell, className: String) -> QueryError? {
    guard case .pointer(let parts) = value, parts[1].isEmpty || !graph.executor.canRead(className) else { return nil }
    let subject = path.isEmpty ? "This" : "The path \(path.quoted)"
    let remedy = "include that object, or give a source with its class"
    let message = "\(subject) goes through a pointer to \(className.quoted), whose object was not fetched; \(remedy)."
    return QueryError(.sourceNeeded, message, at: origin)
  }

  /// Runs a step, and keeps its cost and its fault in the trail. Paths through to-many links multiply, as loops do.
  private func attempt(_ trail: inout Trail, _ step: () throws -> Cell?) -> Cell? {
    guard trail.fault == nil else { return nil }
    do {
      guard self !== Self.closed else { throw Self.closedFault }
      let found = try step()
      trail.work += 1
      if case .array(let elements) = found { trail.work += elements.count }
      guard trail.work <= trail.limit else { throw QueryLimits.tooMuchWork(limit: trail.limit) }
      return found
    } catch {
      trail.fault = QueryError(fromSource: error, at: origin)
      return nil
    }
  }
}

extension QueryError {
  /// The caller's own source may throw anything while a row is being tested.
  init(fromSource error: any Error, at origin: Origin) {
    self = error as? QueryError ?? QueryError(.sourceNeeded, "The source of objects failed: \(error)", at: origin)
  }
}
