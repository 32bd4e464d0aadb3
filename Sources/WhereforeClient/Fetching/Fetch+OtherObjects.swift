import Wherefore

// The objects that the matcher reads through pointers, Relations and includes. It is run on what is at hand, what it
// lacked is fetched in batches, and it is run again.
extension Fetch {
  /// How many ids one request asks for.
  private static let idsInBatch = 500
  /// Parse has no request for the members of many owners, so this many are sent side by side.
  private static let requestsAtOnce = 6
  /// Past this many, what was fetched for earlier pages is dropped, so that a long stream stays small.
  private static let mostKept = 10_000

  /// Does the matcher's work, once all that it reads is there. Includes are results, and so no local work.
  func withOtherObjects<Value>(isForLocalWork: Bool = true, _ work: (Executor) throws -> Value) async throws -> Value {
    if fetched.count > Self.mostKept { fetched = [:] }
    var source = PartialSource()
    while true {
      let log = DemandLog()
      var executor = options.executor(on: ObjectRows(source))
      executor.demands = log
      // An error may come only from what was lacking.
      let outcome = Result { try work(executor) }
      let unmet = log.demands.filter { !source.meets($0) }
      guard !unmet.isEmpty else { return try outcome.get() }
      try await download(unmet.filter { fetched[$0] == nil }, isForLocalWork: isForLocalWork)
      for demand in unmet { source.add(fetched[demand] ?? [], meeting: demand) }
    }
  }

  private func download(_ demands: Set<Demand>, isForLocalWork: Bool) async throws {
    var ids: [ExactString: [String]] = [:]
    var queries: [(demand: Demand, query: ResolvedQuery)] = []
    for demand in demands {
      fetched[demand] = []
      switch demand {
      case _ where options.catalog?.lacks(demand.className) == true: continue
      case .object(let pointer): ids[ExactString(pointer.className), default: []].append(pointer.objectId)
      case .everyObject(let className):
        queries.append((demand, ResolvedQuery(className: className.text, filter: .constant(true))))
      case .members(let join, let memberClass, let ownerId):
        let owner = ObjectPointer(className: join.owner.text, objectId: ownerId.text)
        let isMember = ResolvedCondition.field(.objectId, .related(owner: owner, key: join.key), .unknown)
        queries.append((demand, ResolvedQuery(className: memberClass.text, filter: isMember)))
      }
    }
    for (className, ids) in ids {
      for start in stride(from: 0, to: ids.count, by: Self.idsInBatch) {
        let batch = Array(ids[start...].prefix(Self.idsInBatch))
        for object in try await objects(in: className.text, withIds: batch, isForLocalWork: isForLocalWork) {
          fetched[.object(ObjectPointer(className: className.text, objectId: object.objectId ?? ""))] = [object]
        }
      }
    }
    let answers = try await everyObject(of: queries.map(\.query), isForLocalWork: isForLocalWork)
    for (asked, objects) in zip(queries, answers) { fetched[asked.demand] = objects }
  }

  private func objects(in className: String, withIds ids: [String], isForLocalWork: Bool) async throws -> [QueryObject]
  {
    func objects(withIds groups: [[String]]) async throws -> [QueryObject] {
      let queries = groups.map { ResolvedQuery(className: className, filter: .hasId(among: $0)) }
      return try await everyObject(of: queries, isForLocalWork: isForLocalWork).flatMap(\.self)
    }
    do {
      return try await objects(withIds: [ids])
    } catch let error as ParseClientError where error.isDenial && ids.count > 1 {
      // A class such as `_User` is often open to `get`, as an include needs, but closed to `find`.
      return try await objects(withIds: ids.map { [$0] })
    }
  }

  /// All the objects of each query.
  private func everyObject(of queries: [ResolvedQuery], isForLocalWork: Bool) async throws -> [[QueryObject]] {
    var answers = Array(repeating: [QueryObject](), count: queries.count)
    for start in stride(from: 0, to: queries.count, by: Self.requestsAtOnce) {
      let (pages, pageSize) = (pages, pageSize)
      let most = isForLocalWork ? allowance : .max
      let found = try await withThrowingTaskGroup(of: (Int, [QueryObject]).self) { group in
        for index in queries.indices[start...].prefix(Self.requestsAtOnce) {
          group.addTask { (index, try await pages.objects(of: queries[index], pageSize: pageSize, stoppingPast: most)) }
        }
        var found: [(Int, [QueryObject])] = []
        while let answer = try await group.next() { found.append(answer) }
        return found
      }
      for (index, objects) in found {
        try note(download: objects.count, isForLocalWork: isForLocalWork)
        answers[index] = objects
      }
    }
    return answers
  }
}

/// The objects that one run of the matcher has asked for so far.
private struct PartialSource: ObjectSource {
  private var classes: [String: [QueryObject]] = [:]
  private var met: Set<Demand> = []

  func objects(in className: String) -> [QueryObject] { classes[className] ?? [] }

  func meets(_ demand: Demand) -> Bool {
    switch demand {
    // What has no id was never saved. The matcher also asks for such an owner, to see that it has a source.
    case .object(let pointer) where pointer.objectId.isEmpty: true
    case .members(_, _, let owner) where owner.text.isEmpty: true
    case .object, .members, .everyObject: met.contains(demand)
    }
  }

  mutating func add(_ objects: [QueryObject], meeting demand: Demand) {
    for object in objects {
      let id = object.objectId ?? ""
      let isNew = met.insert(.object(ObjectPointer(className: demand.className, objectId: id))).inserted
      if isNew { classes[demand.className, default: []].append(object) }
      guard case .members(let join, _, let owner) = demand else { continue }
      classes[join.name, default: []].append(["owningId": .string(owner.text), "relatedId": .string(id)])
    }
    met.insert(demand)
  }
}

extension Demand {
  /// The class of the objects that meet it.
  fileprivate var className: String {
    switch self {
    case .object(let pointer): pointer.className
    case .members(_, let className, _), .everyObject(let className): className.text
    }
  }
}
