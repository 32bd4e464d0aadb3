import Foundation
import Testing
import Wherefore

@Suite struct ModelQueryTests {
  struct Club: QueryableObject {
    var objectId: String?
    var town = ""
    var captain: ObjectPointer?
    var members: [Member] = []

    static let className = "Club"
    static let queryFields: FieldMap<Club> = [
      \.objectId: "objectId", \.town: "town", \.captain: "leader", \.members: "members",
    ]
  }

  struct Member: QueryableObject {
    var objectId: String?
    var club: Club?
    var formerClubs: [Club?]?

    static let className = "Member"
    static let queryFields: FieldMap<Member> = [\.objectId: "objectId", \.club: "club", \.formerClubs: "former"]
  }

  private let typed = Player.where { $0.score > 1000 }
  private let untyped = ObjectQuery("Player").where(Field("score") > 1000)

  @Test func everyStepKeepsTheType() throws {
    let top = Player.where { $0.isActive && $0.score > 1000 }.where { $0.team.city == "Oslo" }
      .order(by: .descending(\.score)).include(\.team).limit(20)
    #expect(type(of: top) == ModelQuery<Player>.self)
    let inOslo = Field("team").isIn(ObjectQuery("Team").where(Field("city") == "Oslo"))
    let expected = ObjectQuery("Player").where(Field("isActive") == true && Field("score") > 1000).where(inOslo)
    #expect(top == expected.order(by: .descending("score")).include("team").limit(20))

    let shaped = typed.where(Field("a") == 1).skip(2).get("p1").withCount().select("a").exclude(["b"]).include("c")
    #expect(type(of: shaped) == ModelQuery<Player>.self)
    #expect(
      shaped == untyped.where(Field("a") == 1).skip(2).get("p1").withCount().select("a").exclude("b").include("c"))
    let restricted = try typed.first().restricted(
      by: AccessPolicy(keys: ["Player": ["score"]], catalog: SchemaCatalog(["Player": ["score": .number]])))
    #expect(type(of: restricted) == ModelQuery<Player>.self && restricted.selectedKeys?.contains("score") == true)
    #expect(Player.all() == ObjectQuery("Player"))
  }

  @Test func everyWayToNameASortKey() {
    let held = SortKey.descending("score")
    let orders = [
      typed.order(by: .descending(\.score), .ascending(\.best.health)),
      typed.order(by: [.descending(\.score), .ascending(\.best?.health)]),
      typed.order(by: .descending(\Player.score), .ascending("best.health")),
      typed.order(by: .descending("score")).order(by: .ascending { $0.best.health }),
      typed.order(by: .descending(\Player.score), Player.ascending { $0.best.health }),
      typed.order(by: held, .ascending("best.health")),
      typed.order(by: [held]).order(by: Player.ascending { $0.best.health }),
      typed.order(by: .ascending(\.name)).unordered().order(by: held, .ascending("best.health")),
    ]
    for query in orders { #expect(query.sortKeys == [held, .ascending("best.health")]) }
    #expect(typed.order(by: .ascending(\.isCheating)).sortKeys == [.ascending("cheatMode")])
    #expect(typed.order(by: .ascending(\Player.stats.health)).sortKeys == [.ascending("stats.health")])
    #expect(untyped.order(by: held).unordered() == untyped)
  }

  @Test func genericCodeCanOrderByAKeyPath() {
    func ordered<Model: QueryableObject>(by keyPath: KeyPath<Model, Int>) -> ModelQuery<Model> {
      Model.all().order(by: .ascending(keyPath))
    }
    #expect(ordered(by: \Player.score).sortKeys == [.ascending("score")])
  }

  @Test func includesLeadThroughOptionalsAndArrays() {
    let members = Member.all()
    #expect(members.include(\Member.club).includedPaths == ["club"])
    #expect(members.include(\.club.captain).includedPaths == ["club.leader"])
    #expect(members.include(\.club?.captain).includedPaths == ["club.leader"])
    #expect(members.include(\.club.members.club).includedPaths == ["club.members.club"])
    #expect(members.include(\.formerClubs.members).includedPaths == ["former.members"])
  }

  @Test func mistakesThatTypesCannotCatchAreThrown() throws {
    #expect(errorCode { try ModelQuery<Player>(ObjectQuery("Team")).restRequest() } == "unsuitable-argument")
    #expect(errorCode { try typed.include(\.score).restRequest() } == "unsupported-projection")
    #expect(errorCode { try typed.order(by: Team.ascending { $0.wins }).restRequest() } == "unmapped-key-path")
    #expect(errorCode { try typed.order(by: .ascending(\.team.city)).restRequest() } == "unsupported-order")
    let saved = try JSONEncoder().encode(typed)
    #expect(throws: DecodingError.self) { try JSONDecoder().decode(ModelQuery<Team>.self, from: saved) }
  }

  @Test func aContextCanAskForAnUntypedQuery() {
    let whole: ObjectQuery = Player.where { $0.score > 1000 }
    let limited: ObjectQuery = Player.where { $0.score > 1000 }.skip(1).limit(3)
    let ordered: ObjectQuery = typed.order(by: .descending(\Player.score))
    var changed = Player.where { $0.score > 1000 }
    changed = changed.select("a")
    #expect(whole == untyped && limited == untyped.skip(1).limit(3))
    #expect(ordered == untyped.order(by: .descending("score")) && changed == untyped.select("a"))
    #expect(untyped == typed && typed != limited && limited != typed)
  }

  @Test func aTypedQueryStandsWhereAnUntypedOneDoes() throws {
    let expected = Field("best").isIn(untyped)
    #expect(Field("best").isIn(typed) == expected && Field("best").isNotIn(typed) == !expected)
    #expect(Field("a").isIn(typed, key: "b") == Field("a").isIn(untyped, key: "b"))
    #expect(try Condition(format: "best IN \(typed)") == expected)
    #expect(try Condition(format: "best IN %@", arguments: [typed]) == expected)
    let either = ObjectQuery.any([untyped, untyped])
    let list = [typed, typed]
    #expect(ObjectQuery.any([typed, untyped]) == either && ObjectQuery.any(list) == either)
    #expect(ObjectQuery.any([typed, Player.where { $0.score > 1000 }]) == either && ModelQuery.any(list) == either)
    #expect(Field("best").isIn(.any([untyped, untyped])) == Field("best").isIn(either))
  }

  @Test func aTypedQueryRunsAndIsWrittenAsAnUntypedOne() throws {
    let source = try League.objects()
    #expect(try typed.restRequest().description == untyped.restRequest().description)
    #expect(try typed.sql(.sqlite, as: .anonymous).text == untyped.sql(.sqlite, as: .anonymous).text)
    #expect(try typed.run(on: source, as: .anonymous) == untyped.run(on: source, as: .anonymous))
    #expect(try typed.plan(for: .parseServer).pushed == untyped.plan(for: .parseServer).pushed)
    #expect(try typed.cacheKey() == untyped.cacheKey() && typed.diagnostics(for: .parseServer).isEmpty)
    #expect(typed.condition == untyped.condition && typed.className == "Player")
    let saved = try JSONEncoder().encode(typed)
    #expect(try JSONDecoder().decode(ObjectQuery.self, from: saved) == typed)
    #expect(try JSONDecoder().decode(ModelQuery<Player>.self, from: saved) == typed)
  }
}
