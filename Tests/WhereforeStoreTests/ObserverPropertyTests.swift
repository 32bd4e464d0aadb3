import Foundation
import Testing
import WhereforeDatabaseSupport
import WhereforeTestSupport

@testable import WhereforeStore

/// Random writes under random observers, each of which is compared with a fresh run of its query.
@Suite struct ObserverPropertyTests {
  private static let seeds =
    0..<(ProcessInfo.processInfo.environment["WHEREFORE_QUERIES"].flatMap { Int($0) } ?? 1200) / 200

  @Test(arguments: seeds) func afterEachWriteEveryObserverHasWhatAFreshRunGives(seed: Int) throws {
    var writer = try RandomWriter(seed: seed)
    var followers = try (0..<20).compactMap { _ in try writer.follower() }
    for step in 0..<60 {
      let action = writer.write()
      for position in followers.indices.reversed() where !followers[position].isSlow || step % 7 == 0 {
        let goesOn = try followers[position].catchUp(
          in: writer.store, note: "seed \(seed), step \(step), action \(action)")
        if !goesOn { followers.remove(at: position) }
      }
    }
    #expect(followers.count > 8)
    // Most updates must come without running the query again, or this would not test how they are made.
    let updates = followers.map(\.updates).reduce(0, +)
    #expect(followers.map(\.updatesWithoutRun).reduce(0, +) > updates / 4)
  }
}

/// Keeps a copy of an observer's results by its differences alone.
private struct Follower {
  let observer: Observer
  let isSlow: Bool
  var results: [QueryObject] = []
  var count: Int?
  var updates = 0
  var updatesWithoutRun = 0

  /// False if the query has come to fail, as it then must for both.
  mutating func catchUp(in store: ObjectStore, note: String) throws -> Bool {
    let tracker = observer.tracker
    let note: Comment =
      "\(note): \(tracker.query.condition) \(tracker.query.shape) \(tracker.label ?? "") \(tracker.viewer)"
    guard let fresh = try? store.run(tracker.query, label: tracker.label, as: tracker.viewer) else { return false }
    if let step = try observer.catchUp() {
      let followed = try step.patch.difference.followed(from: results, to: fresh.objects)
      try #require(updates == 0 || results != followed || count != step.count, note)
      step.patch.apply(to: &results)
      try #require(followed == results, note)
      count = step.count
      updates += 1
      if observer.tracker.runs == tracker.runs { updatesWithoutRun += 1 }
    }
    try #require(results.map(\.objectId) == fresh.objects.map(\.objectId), note)
    try #require(results == fresh.objects && count == fresh.count, note)
    return true
  }
}

private struct RandomWriter {
  private let directory: ScratchDirectory
  let store: ObjectStore
  private let otherProcess: ObjectStore
  private let world: World
  private var generator: QueryGenerator
  private var random: SeededRandom
  private var clock = 0

  init(seed: Int) throws {
    random = SeededRandom(seed: seed)
    world = try World(hasSchema: seed % 2 == 0, random: &random)
    generator = QueryGenerator(for: world, seed: seed)
    directory = try ScratchDirectory()
    var configuration = ObjectStore.Configuration()
    configuration.options = world.options
    store = try ObjectStore(path: directory.path(), configuration: configuration)
    otherProcess = try ObjectStore(path: directory.path(), configuration: configuration)
    try store.pin(["objectId": "staff", "name": "Staff"], className: "_Role")
    for className in World.classNames {
      try store.pin(world.objects[className] ?? [], className: className, label: "x")
    }
    for _ in 0..<6 { try setMembers(in: store) }
  }

  /// Nil for a query that is not valid.
  mutating func follower() throws -> Follower? {
    var query = ObjectQuery(random.chance(85) ? "Item" : "Owner")
    if query.className == "Item", random.chance(70) { query = query.where(generator.condition(depth: random.below(3))) }
    for key in random.some(0...2, { $0.pick(World.keys + ["a.b", "tenant", "createdAt"]) }) {
      query = query.order(by: random.chance(50) ? .ascending(key) : .descending(key, options: .caseInsensitive))
    }
    if random.chance(50) { query = query.limit(random.below(6)) }
    if random.chance(15) { query = query.skip(1 + random.below(3)) }
    if random.chance(40) { query = query.withCount() }
    if random.chance(30) { query = query.include(random.pick(["*", "a", "b.c"]), random.pick(World.keys)) }
    if random.chance(15) { query = query.select("a", "b") }
    if random.chance(20), let policy = try world.policy(keys: World.keys) {
      query = (try? query.restricted(by: policy)) ?? query
    }
    let label = random.chance(30) ? "x" : nil
    // Only then is the order of a fresh run defined.
    if label == nil, query.sortKeys.isEmpty { query = query.order(by: .ascending("tenant")) }
    let viewer: Viewer = random.pick([.ignoringACLs, .ignoringACLs, .anonymous, .user("u1"), .user("u2")])
    let tracker = ResultTracker(query: query, label: label, viewer: viewer)
    var follower = Follower(
      observer: Observer(tracker, model: nil, checksKeys: false, store: store), isSlow: random.chance(25))
    return try follower.catchUp(in: store, note: "at first") ? follower : nil
  }

  /// Gives the number of what it did. A write that the store refuses changes nothing, which is worth checking too.
  mutating func write() -> Int {
    let action = random.below(20)
    switch action {
    case 0: try? change(random.below(14), in: otherProcess)
    case 1...3:
      try? store.transaction { store in
        for _ in 0..<3 { try? change(random.below(14), in: store) }
        try? store.transaction { store in
          try change(random.below(14), in: store)
          throw CancellationError()
        }
        if random.chance(20) { throw CancellationError() }
      }
    default: try? change(action - 4, in: store)
    }
    return action
  }

  private mutating func change(_ kind: Int, in store: ObjectStore) throws {
    let className = random.chance(75) ? "Item" : "Owner"
    let objects = (0..<3).map { _ in object(in: className) }
    let target = pointer(className, objects[0].objectId ?? "")
    switch kind {
    case 0, 1: try store.pin(objects, className: className, label: random.pick(["x", "x", "y", nil]))
    case 2: try store.delete(target)
    case 3: try store.unpin(target, label: "x")
    case 4: try setMembers(in: store)
    case 5:
      try store.setMembers(
        random.some(0...2) { $0.pick(["u1", "u2"]) }, ofRelation: "users", in: pointer("_Role", "staff"))
    case 6: if let change = try store.pendingChanges().last { try store.discard(change) }
    case 7:
      let kept = try store.run(ObjectQuery(className), label: "x", as: .ignoringACLs).objects
      let others = try store.run(ObjectQuery(className == "Item" ? "Owner" : "Item"), label: "x", as: .ignoringACLs)
      try store.transaction { store in
        try store.replaceContents(ofLabel: "x", with: kept.reversed().dropLast(), className: className)
        try store.pin(others, label: "x")
      }
    case 8:
      var unsaved = objects[0]
      unsaved["objectId"] = nil
      try store.replaceLocalId(of: try store.pin(unsaved, className: className, label: "x"), with: target.objectId)
    default:
      let key = random.pick(World.keys + ["ACL", "tenant", "user"])
      try store.update(["objectId": .string(target.objectId), key: objects[0][key] ?? .null], className: className)
    }
  }

  private mutating func object(in className: String) -> QueryObject {
    var fields: [String: FieldType] = [:]
    for key in World.keys {
      let mark = world.objects[className]?[0][key]?.object?["className"]?.string
      fields[key] = world.catalog == nil ? mark.map(FieldType.relation) : world.type(of: key, in: className)
    }
    let id = className.prefix(1).lowercased() + String(random.below(className == "Item" ? 14 : 7))
    var object = World.object(id, fields: fields, random: &random)
    clock += 1
    object["updatedAt"] = version(clock)
    return object
  }

  private mutating func setMembers(in store: ObjectStore) throws {
    let joins = world.objects.keys.sorted().compactMap(JoinClass.init(name:))
    guard !joins.isEmpty else { return }
    let join = random.pick(joins)
    let members = random.some(0...4) { $0.pointer().objectId }
    try store.setMembers(members, ofRelation: join.key.text, in: random.pointer(to: join.owner.text))
  }
}
