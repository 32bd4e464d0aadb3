import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@testable import WhereforeMatch

@Suite struct SubscriptionIndexTests {
  /// Classes that a test changes while an index holds them.
  private final class Classes: ObjectSource {
    var objects: [String: [QueryObject]] = [:]
    var classesReadWhole: [String] = []

    func objects(in className: String) -> [QueryObject] {
      classesReadWhole.append(className)
      return objects[className] ?? []
    }

    func objects(in className: String, withIds ids: [String]) -> [QueryObject] { objects[className] ?? [] }
  }

  private final class Clock: @unchecked Sendable {
    var now = World.now
  }

  private let quiet = CompileOptions().silent
  private let team = QueryValue.pointer(ObjectPointer(className: "Team", objectId: "t1"))

  private func players(_ format: String) throws -> ObjectQuery {
    ObjectQuery("Player").where(try Condition(parsing: format))
  }

  private func codes(of work: () throws -> Void) -> [String]? {
    #expect(throws: QueryError.self, performing: work)?.diagnostics.map(\.code)
  }

  @Test func aChangeRaisesOneEventForEachSubscriptionThatItConcerns() throws {
    var index = SubscriptionIndex<String>()
    for (id, format) in [("high", "score > 10"), ("any", "score > 0"), ("low", "score < 10"), ("none", "score < 0")] {
      try index.insert(try players(format), id: id, as: .user("u1"))
    }
    func events(_ old: QueryObject?, _ new: QueryObject?) throws -> [String] {
      try index.events(old: old, new: new, className: "Player").map { "\($0.id) \($0.kind.rawValue)" }
    }
    #expect(try events(nil, ["score": 5]) == ["any create", "low create"])
    #expect(try events(["score": 5], ["score": 15]) == ["high enter", "any update", "low leave"])
    #expect(try events(["score": 15], ["score": 15, "ACL": [:]]) == ["high leave", "any leave"])
    #expect(try events(["score": 15], nil) == ["high delete", "any delete"])
    #expect(try events(nil, nil) == [])
    #expect(try index.matches(["score": 5], className: "Team") == [])
  }

  @Test func anIndexIsAValue() throws {
    var index = SubscriptionIndex<Int>()
    try index.insert(try players("level == 3"), id: 1, as: .anonymous)
    var copy = index
    try copy.insert(try players("level == 4"), id: 1, as: .anonymous)
    #expect(codes { try index.insert(ObjectQuery("Player").limit(-1), id: 1, as: .anonymous) } == ["invalid-paging"])
    #expect(try index.matches(["level": 3], className: "Player") == [1])
    #expect(try copy.matches(["level": 3], className: "Player") == [])
    let removals = [copy.remove(id: 1), copy.remove(id: 1)]
    #expect(removals == [true, false])
    #expect(index.count == 1 && copy.count == 0)
  }

  @Test func manyEntriesUnderOneKeyComeAndGo() throws {
    var index = SubscriptionIndex<Int>()
    for id in 0..<900 {
      try index.insert(ObjectQuery("Player").where(Field("score") > id * 7 % 900), id: id, as: .ignoringACLs)
    }
    for id in 0..<900 where id * 7 % 900 < 400 || id % 2 == 0 { index.remove(id: id) }
    let expected = (0..<900).filter { $0 % 2 == 1 && (400..<700).contains($0 * 7 % 900) }
    #expect(try index.matches(["score": 700], className: "Player") == expected)
  }

  @Test(arguments: [
    "level == #", "level IN {#, -#}", "name ==[c] 'N#'", "stats.hp == #", "# IN codes", "ANY tags ==[c] 'T#'",
    "'t#' IN tags",
    "level BETWEEN {#, #.5}", "level <= #", "name BEGINSWITH 'n#'", "bio CONTAINS[c] 'WORD#'", "regex(bio, 'x.*d#')",
    "distance(home, geo(#, 180)) <= km(20)", "within(home, box(geo(#, 179.9), geo(#.2, -179.9)))",
    "level == # OR name == 'x#'", "NOT (level != # OR wins > losses)", "'key#' IN SELF AND level == #",
  ])
  func anObjectIsTriedOnlyOnTheFewThatItMayMatch(format: String) throws {
    var screens = ScreenIndex(limits: QueryLimits())
    for number in 10..<90 {
      let query = try quiet.resolve(try players(format.replacing("#", with: "\(number)")))
      _ = try screens.insert(Screen(query, catalog: nil), executor: quiet.executor(on: nil))
    }
    let level = format == "level <= #" ? 89 : 42
    let object: QueryObject = [
      "level": level.queryValue, "name": "n42", "stats": ["hp": 42], "codes": [1, 42], "tags": ["a", "t42"],
      "bio": "x word42", "home": .point(Coordinate(latitude: 42.1, longitude: -179.95)), "key42": 1,
    ]
    let tried = try screens.withCandidates(for: object, className: "Player") { numbers, _, _ in Set(numbers).count }
    #expect(try screens.verdicts(for: object, className: "Player").count == 1)
    #expect(try #require(tried) <= 3)
  }

  @Test func anObjectIsTriedOnlyForTheViewersThatItsACLNames() throws {
    var screens = ScreenIndex(limits: QueryLimits())
    for number in 0..<100 {
      let query = try quiet.resolve(ObjectQuery("Player"), as: .user("u\(number)"))
      _ = try screens.insert(Screen(query, catalog: nil), executor: quiet.executor(on: nil))
    }
    let object: QueryObject = ["ACL": ["u7": ["read": true]]]
    #expect(try screens.withCandidates(for: object, className: "Player") { numbers, _, _ in numbers } == [7])
  }

  @Test func theEntriesStayInProportionToTheQuery() throws {
    let choices = (0..<8).map { Field("a\($0)").isIn([1, 2, 3]) || Field("b\($0)").isBetween(1, and: 900) }
    for list in [Field("id").isIn(0..<2000), Field("id").isIn(0..<2000) || Field("x") == 1] {
      let query = try quiet.resolve(ObjectQuery("Player").where(.all([list] + choices)), as: .user("u1"))
      let entries = Filing.all(for: Screen(query, catalog: nil)).map(\.keys.count).reduce(0, +)
      #expect((1...4200).contains(entries))
    }
  }

  @Test func repeatedElementsDoNotMultiplyTheCandidates() throws {
    var screens = ScreenIndex(limits: QueryLimits())
    let query = try quiet.resolve(try players("items.a == 1 AND items.b == 2"))
    for _ in 0..<10 { _ = try screens.insert(Screen(query, catalog: nil), executor: quiet.executor(on: nil)) }
    let object: QueryObject = ["items": .array(Array(repeating: ["a": 1, "b": 2], count: 5))]
    #expect(try screens.withCandidates(for: object, className: "Player") { numbers, _, _ in numbers.count } == 10)
  }

  @Test(arguments: [
    "SELF[''] == 1", "SELF[''].a == 'abc'", #"regex(a, '[\\E]a]bc')"#, #"regex(a, '[\\E^]x]bc')"#,
    "a == 'abc' OR a == '" + String(repeating: "x", count: 300) + "'",
    "a == 'abc' AND " + (0..<40).map { "k\($0) != 1" }.joined(separator: " AND "),
  ])
  func aRareSpellingGivesWhatAMatcherDoes(format: String) throws {
    var index = SubscriptionIndex<Int>(options: quiet)
    try index.insert(try players(format), id: 1, as: .ignoringACLs)
    for object: QueryObject in [["": 1], ["a": "abc"], ["": ["a": "abc"]]] {
      let isMatch = try players(format).matcher(options: quiet).matches(object)
      #expect(try index.matches(object, className: "Player") == (isMatch ? [1] : []))
    }
  }

  @Test func nowMovesWithTheClock() throws {
    let clock = Clock()
    let catalog = SchemaCatalog(["Player": ["due": .date, "level": .number]])
    let policy = AccessPolicy(
      keys: ["Player": ["level"]], rows: ["Player": try Condition(format: "due < now()")], catalog: catalog)
    var index = SubscriptionIndex<Int>(SubscriptionContext(options: quiet) { clock.now })
    let due = Timestamp(milliseconds: Timestamp.now.milliseconds + 1_000_000)
    let queries = [
      try players("level == 3 AND due < now()"), try players("NOT due.timeIntervalSinceNow > 0"),
      ObjectQuery("Player").where(try Condition(format: "now() > %@", due)),
      try players("level == 3").restricted(by: policy),
      try players("due > now()"),
    ]
    for (id, query) in queries.enumerated() { try index.insert(query, id: id, as: .anonymous) }
    #expect(try index.matches(["level": 3, "due": .date(due)], className: "Player") == [4])
    clock.now = Timestamp(milliseconds: due.milliseconds + 1)
    #expect(try index.matches(["level": 3, "due": .date(due)], className: "Player") == [0, 1, 2, 3])
  }

  @Test(arguments: [
    "team IN query('Team', wins > 3)", "team.town == 'Oslo'", "fans.@count > 0",
    "relatedTo(pointer('Team', 't1'), 'members')",
    "SUBQUERY(rivals, $r, $r.wins > 3).@count > 0",
  ])
  func aQueryThatNeedsOtherObjectsIsRefusedWithNoSource(format: String) throws {
    let fields: [String: FieldType] = [
      "team": .pointer(to: "Team"), "rivals": .pointers(to: "Team"), "fans": .relation(to: "_User"),
    ]
    var index = SubscriptionIndex<Int>(options: CompileOptions(catalog: SchemaCatalog(["Player": fields])).silent)
    #expect(codes { try index.insert(try players(format), id: 1, as: .ignoringACLs) } == ["source-needed"])
    #expect(index.count == 0)
  }

  @Test func whatTheMatcherCannotRunIsRefusedWhenItIsAdded() throws {
    var index = SubscriptionIndex<Int>(on: Classes())
    for format in ["search(bio, 'dragon')", "team IN query('Team', search(bio, 'dragon'))"] {
      #expect(codes { try index.insert(try players(format), id: 1, as: .ignoringACLs) } == ["unsupported-clause"])
    }
  }

  @Test func aSourceIsReadAtEachMatch() throws {
    let classes = Classes()
    classes.objects = [
      "Team": [["objectId": "t1", "town": "Oslo"]], "_Role": [["objectId": "r", "name": "staff"]],
      "_Join:users:_Role": [["owningId": "r", "relatedId": "u1"]],
    ]
    var index = SubscriptionIndex<String>(on: classes)
    try index.insert(try players("team.town == 'Oslo'"), id: "path", as: .ignoringACLs)
    let player: QueryObject = ["team": team, "ACL": ["role:staff": ["read": true]]]
    #expect(try index.matches(player, className: "Player") == ["path"])
    #expect(classes.classesReadWhole == [])

    try index.insert(try players("team IN query('Team', town == 'Oslo')"), id: "sub-query", as: .ignoringACLs)
    try index.insert(ObjectQuery("Player"), id: "u1", as: .user("u1"))
    try index.insert(ObjectQuery("Player"), id: "u2", as: .user("u2"))
    #expect(try index.matches(player, className: "Player") == ["path", "sub-query", "u1"])
    classes.objects["Team"] = [["objectId": "t1", "town": "Rome"]]
    classes.objects["_Join:users:_Role"] = [["owningId": "r", "relatedId": "u2"]]
    #expect(try index.matches(player, className: "Player") == ["u2"])
  }

  @Test func oneSubscriptionThatFailsNeedNotStopTheOthers() throws {
    var index = SubscriptionIndex<Int>()
    try index.insert(try players("regex(s, '^(b+)+$')"), id: 1, as: .anonymous)
    try index.insert(try players("s BEGINSWITH 'b'"), id: 2, as: .anonymous)
    let hard: QueryObject = ["s": .string(String(repeating: "b", count: 40) + "!")]
    let error = #expect(throws: QueryError.self) { try index.matches(hard, className: "Player") }
    #expect(error?.diagnostics.first?.message.hasSuffix("It is in the subscription 1.") == true)
    var failures: [String] = []
    let events = try index.events(old: ["s": "b"], new: hard, className: "Player") { id, error in
      failures.append("\(id) \(error.diagnostics[0].code)")
    }
    #expect(events == [SubscriptionEvent(id: 2, kind: .update)])
    #expect(failures == ["1 regex-limit"])
  }

  @Test func aViewerLearnsNothingOfWhatIsHidden() throws {
    let schema =
      #"[{"className":"Player","fields":{},"classLevelPermissions":{"find":{"u1":true},"count":{"*":true}}}]"#
    var index = SubscriptionIndex<Int>(options: CompileOptions(catalog: try SchemaCatalog(json: schema)).silent)
    let counting = ObjectQuery("Player").withCount().limit(0)
    #expect(codes { try index.insert(counting, id: 1, as: .user("u2")) } == ["permission-denied"])

    index = SubscriptionIndex()
    try index.insert(try players("team.town == 'Oslo'"), id: 1, as: .anonymous)
    var team: QueryObject = ["__type": "Object", "className": "Team", "objectId": "t1", "town": "Oslo"]
    #expect(try index.matches(["team": .object(team)], className: "Player") == [1])
    team["ACL"] = [:]
    #expect(try index.matches(["team": .object(team)], className: "Player") == [])
    #expect(
      codes { _ = try index.matches(["team": self.team, "_rperm": []], className: "Player") } == ["not-rest-json"])
  }

  @Test func manyTasksReadOneIndexWhileItsCopyChanges() async throws {
    var index = SubscriptionIndex<Int>(on: ["Team": [["objectId": "t1", "wins": 5]]])
    let formats = [
      "level == #", "regex(name, '^n+#$')", "team.wins == 5 AND level == #", "team IN query('Team', wins > #)",
    ]
    for id in 0..<40 {
      try index.insert(try players(formats[id % 4].replacing("#", with: "\(id / 4)")), id: id, as: .user("u1"))
    }
    let object: QueryObject = ["level": 1, "name": "nn1", "team": team]
    try await withThrowingTaskGroup { [shared = index] group in
      for _ in 0..<8 {
        group.addTask {
          for _ in 0..<50 {
            let ids = try shared.matches(object, className: "Player")
            #expect(ids == [3, 4, 5, 6, 7, 11, 15, 19])
          }
        }
      }
      for id in 0..<40 { index.remove(id: id) }
      try await group.waitForAll()
    }
  }
}
