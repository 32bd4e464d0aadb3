import Wherefore

/// What one fetch has found out about the server's data.
struct Facts {
  /// The doubts that have been looked into.
  var examined: Set<DataDoubt> = []
  /// Those of them that stand in the way of no request.
  var cleared: Set<DataDoubt> = []
  /// The classes of which the schema, or one object, has been read.
  var sampledClasses: Set<ExactString> = []
  /// Those of them in which a key that was not seen has no value in any object that the caller may read.
  var fullyKnownClasses: Set<ExactString> = []

  /// Whether no object that the caller may read has a value under a key.
  func isUnset(_ key: ExactString, in className: String) -> Bool {
    cleared.contains(.type(of: key, className: ExactString(className)))
  }

  func isHidden(owner: ObjectPointer) -> Bool { examined.contains(.owner(owner)) && !cleared.contains(.owner(owner)) }
}

/// The types that a client has found its server's keys to have. A column keeps its type, so each is asked for once.
final class LearnedTypes: @unchecked Sendable {
  private let lock = Lock()
  private var classes: [ExactString: [ExactString: FieldType]] = [:]

  var all: [ExactString: [ExactString: FieldType]] { lock.holding { classes } }

  func add(_ fields: [ExactString: FieldType], to className: ExactString) {
    lock.holding { classes[className, default: [:]].merge(fields) { _, newer in newer } }
  }

  func add(keysOf object: QueryObject, to className: ExactString) {
    var fields: [ExactString: FieldType] = [:]
    // The timestamps come as plain strings.
    for member in object.members where SchemaCatalog.standardFields[member.key] == nil {
      fields[member.key] = FieldType(of: member.value)
    }
    add(fields, to: className)
  }
}

// A request is exact only if some things hold of the data. The client asks the server, and takes none on trust.
extension Fetch {
  /// Looks into what the query's requests would take on trust. False if there was nothing new.
  func settleDoubts(about query: ResolvedQuery) async throws -> Bool {
    var doubts = pages.request(for: query).doubts
    // The writer does not enter a sub-query that it refuses, though that may yet be run by itself.
    query.filter.forEachTest { test in
      if case .inSubquery(let inner) = test.valueTest { doubts.formUnion(pages.request(for: inner.query).doubts) }
    }
    doubts.subtract(facts.examined)
    facts.examined.formUnion(doubts)
    for doubt in doubts where try await isHarmless(doubt, access: query.access) { facts.cleared.insert(doubt) }
    return !doubts.isEmpty
  }

  private func isHarmless(_ doubt: DataDoubt, access: Access?) async throws -> Bool {
    switch doubt {
    case .type(let key, let className):
      guard try await learnType(of: key, in: className) == .unset else { return false }
      let message = "No object of \(className.text.quoted) has a value under \(key.text.quoted)."
      try warn(of: [QueryDiagnostic(.keyNeverSeen, message)])
      return true
    case .pointers(let path, let className):
      // A model says what its arrays hold, and one of pointers is followed by a sub-query.
      if let key = path.keys.only, options.modelTypes?.type(of: key, in: className.text) == .array { return true }
      return try await server.find(.sample(of: className.text, withPointerAt: path)).objects.isEmpty
    case .owner(let owner):
      return try await mayRead(owner, access: access)
    }
  }

  private enum Finding {
    /// The type is among the learned ones.
    case learned
    /// No object that the caller may read has a value there.
    case unset
    /// The server would not say, so the matcher tests the key.
    case unknown
  }

  private func learnType(of key: ExactString, in className: ExactString) async throws -> Finding {
    var isLearned: Bool { learnedTypes.all[className]?[key] != nil }
    if !isLearned, facts.sampledClasses.insert(className).inserted { try await sample(className) }
    if isLearned { return .learned }
    if facts.fullyKnownClasses.contains(className) { return .unset }
    do {
      let request = RESTRequest.sample(of: className.text, having: key.text, database: database)
      // PostgreSQL fails on a column that it lacks, and not every server says that this is the cause.
      let found = try await server.find(request, expectsServerError: database == .postgres)
      guard let object = found.objects.first else { return .unset }
      learnedTypes.add(keysOf: object, to: className)
      return isLearned ? .learned : .unknown
    } catch let error as ParseClientError where error.status == 500 && database == .postgres {
      return error.namesMissingColumn ? .unset : .unknown
    }
  }

  /// Reads the schema if the caller may, and otherwise one object.
  private func sample(_ className: ExactString) async throws {
    guard !server.credentials.isMaster else {
      let schema = try await server.schema()
      for name in schema.classNames { learnedTypes.add(schema.fields(of: name) ?? [:], to: ExactString(name)) }
      facts.fullyKnownClasses.insert(className)
      return
    }
    guard let object = try await server.find(.sample(of: className.text)).objects.first else {
      facts.fullyKnownClasses.insert(className)
      return
    }
    learnedTypes.add(keysOf: object, to: className)
  }

  private func mayRead(_ owner: ObjectPointer, access: Access?) async throws -> Bool {
    var query = ResolvedQuery(getting: owner, access: access)
    if server.credentials.isMaster, query.visibility == .constant(true) { return true }
    query.shape.projection.selected = [.objectId]
    query.shape.page.limit = 1
    // A count downloads nothing, but needs a permission of its own.
    if serverRuns(query), let count = try await unlessDenied({ try await pages.count(query) }) { return count > 0 }
    return try await unlessDenied { try await QueryRun(query, in: self).next() != nil } ?? false
  }

  private func unlessDenied<Value>(_ ask: () async throws -> Value) async throws -> Value? {
    do { return try await ask() } catch let error as ParseClientError where error.isDenial { return nil }
  }
}
