import Testing
import WhereforeDatabaseSupport
import WhereforeStore

@Suite struct PinningTests {
  private let directory: ScratchDirectory
  private let store: ObjectStore

  init() throws {
    directory = try ScratchDirectory()
    store = try ObjectStore(path: directory.path())
  }

  @Test func anObjectStaysWhileAnyLabelHoldsIt() throws {
    for label in ["a", "b", nil] { try store.pin(["objectId": "p1"], className: "Player", label: label) }
    try store.unpin(pointer("Player", "p1"), label: "a")
    try store.unpinAll(label: nil)
    #expect(try store.ids("Player") == ["p1"])
    #expect(try store.ids("Player", label: "a") == [])
    try store.unpinAll(label: "b")
    #expect(try store.ids("Player") == [])
    #expect(try store.labels().map(\.name) == ["a"])
  }

  @Test func includedObjectsAreStoredAndHeldThroughTheirParent() throws {
    let team = included("Team", ["objectId": "t1", "cities": [included("City", ["objectId": "c1", "name": "Oslo"])]])
    try store.pin([["objectId": "p1", "team": team], ["objectId": "p2", "team": team]], className: "Player")
    #expect(try store.object("Player", "p1")?["team"] == .pointer(pointer("Team", "t1")))
    let whole = try store.run(ObjectQuery("Player").get("p1").include("team.cities"), as: .anonymous)
    #expect(whole.objects.first?["team"] == team)

    try store.unpin(pointer("Player", "p1"))
    #expect(try store.ids("City") == ["c1"])
    try store.pin(["objectId": "p2", "team": .null], className: "Player")
    #expect(try store.ids("Team") + store.ids("City") == [])
  }

  @Test func objectsThatIncludeEachOtherGoTogether() throws {
    let friend = included("Player", ["objectId": "p2", "friend": included("Player", ["objectId": "p1"])])
    try store.pin(["objectId": "p1", "name": "Ann", "friend": friend], className: "Player")
    #expect(try store.ids("Player", "name == 'Ann'") == ["p1"])
    try store.unpin(pointer("Player", "p1"))
    #expect(try store.ids("Player") == [])
  }

  @Test func aProjectedCopyErasesNothing() throws {
    let acl: QueryValue = ["u1": ["read": true], "u2": ["read": true]]
    try store.pin(["objectId": "p1", "name": "Ann", "stats": ["hp": 1, "mp": 2], "ACL": acl], className: "Player")
    try store.pin(["objectId": "p1", "stats": ["hp": 5], "ACL": ["u1": ["read": true]]], className: "Player")
    #expect(
      try store.object("Player", "p1")
        == ["objectId": "p1", "name": "Ann", "stats": ["hp": 5, "mp": 2], "ACL": ["u1": ["read": true]]])
    #expect(try store.object(pointer("Player", "p1"), as: .user("u2")) == nil)

    try store.update(["objectId": "p1", "score": 3], className: "Player", mode: .replace)
    #expect(try store.object("Player", "p1") == ["objectId": "p1", "score": 3, "ACL": ["u1": ["read": true]]])
    #expect(try errorCodes { try store.update(["objectId": "p9"], className: "Player") } == ["not-in-store"])
  }

  @Test func aLabelCachesResultsInOrder() throws {
    func cache(_ ids: [String]) throws {
      try store.replaceContents(
        ofLabel: "top", with: ids.map { ["objectId": .string($0), "n": 1] }, className: "Player")
    }
    #expect(try store.label(named: "top") == nil)
    let before = Timestamp.now
    try cache(["a", "b", "c"])
    try cache(["d", "c", "a"])
    #expect(try store.ids("Player", label: "top") == ["d", "c", "a"])
    #expect(try store.ids("Player") == ["a", "c", "d"])
    let tied = ObjectQuery("Player").order(by: .descending("n")).skip(1).withCount()
    let page = try store.run(tied, label: "top", as: .anonymous)
    #expect(page.objects.map(\.objectId) == ["c", "a"] && page.count == 3)

    try cache([])
    let label = try #require(try store.label(named: "top"))
    #expect(label.count == 0 && label.writtenAt >= before)
  }

  @Test func aLocalIdIsReplacedEverywhere() throws {
    let local = try store.pin(["name": "Elms"], className: "Team", label: "drafts")
    let player: QueryObject = ["objectId": "p1", "teams": [.pointer(local)], "note": .string(local.objectId)]
    try store.pin(player, className: "Player")
    try store.setMembers(["p1"], ofRelation: "members", in: local)
    try store.pin(["objectId": "t1", "wins": 3], className: "Team", label: "saved")

    try store.replaceLocalId(of: local, with: "t1")
    #expect(try store.object(local, as: .ignoringACLs) == nil)
    #expect(try store.object("Team", "t1") == ["objectId": "t1", "name": "Elms", "wins": 3])
    #expect(try store.ids("Team", label: "drafts") + store.ids("Team", label: "saved") == ["t1", "t1"])
    #expect(try store.ids("Player", "teams == pointer('Team', 't1') AND note BEGINSWITH 'local_'") == ["p1"])
    let related = #"{"$relatedTo":{"key":"members","object":{"__type":"Pointer","className":"Team","objectId":"t1"}}}"#
    #expect(try store.count(ObjectQuery("Player").where(Condition(parseWhere: related)), as: .anonymous) == 1)
    #expect(try errorCodes { try store.replaceLocalId(of: pointer("Team", "t1"), with: "t2") } == ["unstorable-object"])
  }

  @Test func aLocalIdIsReplacedOnlyInRelationsToItsOwnClass() throws {
    try store.setCatalog(SchemaCatalog(["Team": ["fans": .relation(to: "Fan")], "Fan": [:], "Player": [:]]))
    for className in ["Fan", "Player"] { try store.pin(["objectId": "local_1"], className: className) }
    try store.pin(["objectId": "t1"], className: "Team")
    try store.setMembers(["local_1"], ofRelation: "fans", in: pointer("Team", "t1"))
    try store.replaceLocalId(of: pointer("Player", "local_1"), with: "p1")
    #expect(try store.ids("Team", "fans == 'local_1'") == ["t1"])
    try store.replaceLocalId(of: pointer("Fan", "local_1"), with: "f1")
    #expect(try store.ids("Team", "fans == 'f1'") == ["t1"])
  }

  @Test func aRelationsMembersAreInTheOrderOfTheirIds() throws {
    try store.setCatalog(SchemaCatalog(["Team": ["fans": .relation(to: "Fan")], "Fan": [:]]))
    try store.pin(["objectId": "t1"], className: "Team")
    try store.setMembers(["z", "a"], ofRelation: "fans", in: pointer("Team", "t1"))
    #expect(try store.ids("Team", "fans[FIRST] == pointer('Fan', 'a')") == ["t1"])
  }

  @Test func classesThatDifferInCaseAreApart() throws {
    try store.pin(["objectId": "a"], className: "note")
    try store.pin(["objectId": "b"], className: "Note")
    #expect(try store.ids("note") == ["a"])
    #expect(try store.ids("NOTE") == [])
  }

  @Test(
    arguments: [
      ["objectId": 5], ["objectId": ""], ["s": "a\0b"], ["a\0": 1], ["n": .double(.nan)], ["createdAt": "soon"],
      ["d": .date(Timestamp(milliseconds: .max))], ["d": ["__type": "Date", "iso": 1]],
    ] as [QueryObject])
  func anObjectThatSQLiteWouldMisreadIsRefusedWithItsBatch(object: QueryObject) throws {
    let codes = try errorCodes { try store.pin([["objectId": "fine"], object], className: "Player", label: "new") }
    #expect(codes == ["unstorable-object"])
    #expect(try store.ids("Player").isEmpty && store.labels().isEmpty)
  }

  @Test func theCatalogIsKeptAndEnforced() throws {
    try store.pin(["objectId": "p1", "joined": .date(Timestamp(milliseconds: 0))], className: "Player")
    try store.createIndex(on: "joined", className: "Player")
    let wrong = SchemaCatalog(["Player": ["joined": .string]])
    #expect(try errorCodes { try store.setCatalog(wrong) } == ["unstorable-object"])
    let right = SchemaCatalog(["Player": ["joined": .date, "team": .pointer(to: "Team")]])
    try store.setCatalog(right)
    #expect(try ObjectStore(path: directory.path()).catalog() == right)
    #expect(try errorCodes { try store.pin(["team": "t1"], className: "Player") } == ["unstorable-object"])

    let query = ObjectQuery("Player").where(try Condition(format: "joined == date('1970-01-01')"))
    #expect(try store.count(query, as: .anonymous) == 1)
    #expect(
      try store.pool.read { try $0.plan(of: query, label: nil, viewer: .anonymous) }.joined().contains("INDEX key_"))
  }

  @Test func whatSQLiteCannotRunIsMatchedRowByRowWithAWarning() throws {
    let objects: [QueryObject] = [["objectId": "a", "t": 0, "results": []], ["objectId": "b", "t": 86400]]
    try store.pin(objects.reversed(), className: "Event", label: "both")
    try store.pin(["objectId": "c", "t": 5], className: "Event")
    // No SQL call takes a list as long as this.
    let format = "max({\(Array(repeating: "t", count: 101).joined(separator: ", "))}) >= 0"
    #expect(try store.ids("Event", format, label: "both") == ["b", "a"])

    var configuration = ObjectStore.Configuration()
    configuration.options.isStrict = true
    let strict = try ObjectStore(path: directory.path(), configuration: configuration)
    #expect(try errorCodes { _ = try strict.ids("Event", format) } == ["matched-row-by-row"])
  }

  @Test func aRunawayPatternIsAnError() throws {
    try store.pin(["s": .string(String(repeating: "b", count: 40) + "!")], className: "Note")
    #expect(try errorCodes { _ = try store.ids("Note", "s MATCHES '(b+)+'") } == ["regex-limit"])
  }

  @Test func aProjectedArrayErasesNothingAndAChangedOneReplacesIt() throws {
    let whole: QueryValue = [["kind": "axe", "count": 2], ["kind": "bow", "count": 1]]
    try store.pin(["objectId": "p1", "items": whole], className: "Player")
    try store.pin(["objectId": "p1", "items": [["kind": "axe"], ["kind": "bow"]]], className: "Player")
    #expect(try store.object("Player", "p1")?["items"] == whole)
    for changed: QueryValue in [[["kind": "bow"], ["kind": "axe"]], []] {
      try store.pin(["objectId": "p1", "items": changed], className: "Player")
      #expect(try store.object("Player", "p1")?["items"] == changed)
    }
  }

  @Test func aLaterCopyTakesKeysOutOfAnArray() throws {
    try store.pin(
      ["objectId": "t1", "fans": [["admin": true]], "updatedAt": "2023-01-01T00:00:00Z"], className: "Team")
    try store.pin(["objectId": "t1", "fans": [[:]], "updatedAt": "2024-01-01T00:00:00Z"], className: "Team")
    #expect(try store.object("Team", "t1")?["fans"] == [[:]])
  }

  @Test func anOldIncludedCopyChangesNothing() throws {
    let team: QueryObject = ["objectId": "t1", "wins": 9, "updatedAt": "2024-06-01T00:00:00.000Z"]
    try store.pin(team, className: "Team")
    let old = included("Team", ["objectId": "t1", "wins": 1, "ACL": [:], "updatedAt": "2023-01-01T00:00:00Z"])
    try store.pin(["objectId": "p1", "team": old], className: "Player")
    #expect(try store.object("Team", "t1") == team)
  }

  @Test func aUserKeepsTheirRightsWhenTheyGetTheirRealId() throws {
    try store.pin(["objectId": "local_1"], className: "_User")
    try store.pin(["objectId": "n1", "ACL": ["local_1": ["read": true]]], className: "Note")
    try store.replaceLocalId(of: pointer("_User", "local_1"), with: "u1")
    #expect(try store.object(pointer("Note", "n1"), as: .user("u1"))?["ACL"] == ["u1": ["read": true]])
  }

  @Test func oneTransactionCanChangeATypeAndTheObjectsThatHaveIt() throws {
    try store.pin(["objectId": "p1", "level": "3"], className: "Player")
    try store.pool.write { writer in
      try writer.setCatalog(SchemaCatalog(["Player": ["level": .number]]))
      try writer.pin([["objectId": "p1", "level": 3]], className: "Player", label: nil, as: .whole)
    }
    #expect(try store.ids("Player", "level == 3") == ["p1"])
  }

  @Test func aCatalogIsTakenEvenIfAnIndexNoLongerServes() throws {
    try store.pin(["objectId": "p1", "items": [["sku": "a"]]], className: "Player")
    try store.createIndex(on: "items.sku", className: "Player")
    try store.setCatalog(SchemaCatalog(["Player": ["items": .array]]))
    #expect(try store.ids("Player", "items.sku == 'a'") == ["p1"])
  }
}
