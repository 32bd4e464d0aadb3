import WhereforeCore

/// Takes out of a result what its viewer may not read. A protected key such as `email` goes, and a hidden included
/// object becomes its pointer again.
final class Redactor {
  private let access: Access
  private let executor: Executor
  private let graph: ObjectGraph
  private var protectedKeys: [ExactString: [(name: String, isShown: Program)]] = [:]
  /// The included objects that were hidden so far.
  private(set) var hidden: Set<ObjectPointer> = []

  init(access: Access, executor: Executor) {
    self.access = access
    self.executor = executor
    self.graph = ObjectGraph(access: access, executor: executor)
  }

  func redact(_ object: QueryObject, of className: String) throws -> QueryObject {
    var shown = object
    for key in try protectedKeys(of: className) where object[key.name] != nil {
      if try !key.isShown.matches(object) { shown[key.name] = nil }
    }
    return try redactValues(of: shown)
  }

  /// A line that has nothing to hide stays as it was written.
  func redact(_ hits: Hits, of className: String) throws -> Hits {
    var shown = Hits(count: hits.count)
    shown.values = try hits.values.map { value in
      guard let object = value.object else { return value }
      return .object(try redact(object, of: className))
    }
    let hidesKeys = try !protectedKeys(of: className).isEmpty
    for index in 0..<hits.lines.count {
      var line = hits.lines[index]
      // That is the `__type` of an included object.
      let mayInclude = line.withUnsafeBufferPointer { $0.mayHold(string: "Object") }
      if hidesKeys || mayInclude, let object = try hits.value(at: index, limits: executor.limits).object {
        let redacted = try redact(object, of: className)
        if redacted != object { line = ArraySlice((redacted.json + "\n").utf8) }
      }
      shown.lines.append { $0 += line }
    }
    return shown
  }

  private func redactValues(of object: QueryObject) throws -> QueryObject {
    guard object.contains(where: { !$0.value.children.isEmpty }) else { return object }
    return QueryObject(try object.map { ($0.key, try redact($0.value)) })
  }

  private func redact(_ value: QueryValue) throws -> QueryValue {
    if let elements = value.array { return .array(try elements.map(redact)) }
    guard let object = value.object else { return value }
    guard let pointer = value.includedPointer else { return .object(try redactValues(of: object)) }
    let mayShow = try Arena.withTemporary { arena in
      let cell = try Cell(value, levels: executor.limits.rowNesting, in: &arena)
      return try graph.mayShow(cell, className: pointer.className, id: ExactString(pointer.objectId))
    }
    if mayShow { return .object(try redact(object, of: pointer.className)) }
    hidden.insert(pointer)
    return .pointer(pointer)
  }

  private func protectedKeys(of className: String) throws -> [(name: String, isShown: Program)] {
    if let known = protectedKeys[ExactString(className)] { return known }
    let keys = try access.protectedKeys(of: className).map { key in
      (key.name.text, try executor.program(for: ResolvedQuery(className: className, filter: key.isShown)))
    }
    protectedKeys[ExactString(className)] = keys
    return keys
  }
}
