import Foundation
import Testing
import Wherefore

/// Typed conditions and models that would otherwise give a wrong answer, or trap.
@Suite struct ModelRefusalTests {
  @Test func whatAModelCannotAnswerIsRefused() {
    struct Dotted: QueryableFields {
      var stats = Stats(health: 1)
      static let queryFields: FieldMap<Dotted> = [\.stats.health: "stats.health"]
    }
    #expect(errorCode { try Player.where { $0.unmapped == 1 }.parseWhere() } == "unmapped-key-path")
    #expect(errorCode { try Condition(format: "scor > 1").matcher(for: Player.self) } == "unmapped-key-path")
    #expect(errorCode { try QueryObject(Dotted()) } == "unmapped-key-path")
    #expect(errorCode { try Player.where { $0.team == Team(nil, city: "Oslo") }.parseWhere() } == "invalid-value")
    #expect(errorCode { try Player.where { $0.team.city == $0.name }.matcher() } == "unsupported-form")
    #expect(
      errorCode { try Field("name").isIn(ObjectQuery("Team"), key: "city").matcher(for: Player.self) }
        == "source-needed")
  }

  @Test func typedTestsThatWouldMisleadAreRefused() throws {
    struct Venue: QueryableObject {
      var objectId = "v", blob = Data(), home = Coordinate(latitude: 1, longitude: 2)
      static let className = "Venue"
      static let queryFields: FieldMap<Venue> = [\.objectId: "objectId", \.blob: "blob", \.home: "home"]
    }
    struct Show: QueryableFields {
      var venue = Venue()
      static let queryFields: FieldMap<Show> = [\.venue: "venue"]
    }
    #expect(errorCode { try Venue.condition { $0.blob.isEmpty }.matcher() } == "unsupported-form")
    #expect(errorCode { try Show.condition { $0.venue.home.isNear(Venue().home) }.parseWhere() } == "unsupported-order")
  }

  @Test func aSubqueryCannotReadTheOuterModel() throws {
    let correlated = [
      Player.where { player in player.team.isIn(Team.where { $0.city == player.name }) },
      Player.where { player in player.team.isIn(Team.where { _ in player.score > 1 }) },
    ]
    for query in correlated { #expect(errorCode { try query.matcher(for: Player.self) } == "unsupported-form") }
    let apart = Player.condition { $0.team.isIn(Team.where { $0.city == "Oslo" }) && $0.score > 1 }
    #expect(apart == Player.condition { $0.team.city == "Oslo" && $0.score > 1 })
  }

  @Test(arguments: [
    "stats.helth > 1", "best.health < best.helth", "history.0.helth == 1", "history[LAST].helth == 1",
    "SUBQUERY(history, $h, $h.helth > 1).@count > 0",
  ])
  func aNestedKeyMustBeMapped(format: String) {
    #expect(errorCode { try Condition(parsing: format).matcher(for: Player.self) } == "unmapped-key-path")
  }

  @Test(arguments: [Double.infinity, .nan]) func aNumberThatIsNotFiniteIsNotTakenForNil(number: Double) throws {
    let (isNil, player) = (Player.condition { $0.ratio == nil }, Player(ratio: number))
    #expect(errorCode { try isNil.matcher(for: Player.self).matches(player) } == "malformed-row")
    #expect(errorCode { try [player].filter(isNil.matcher(for: Player.self)) } == "malformed-row")
    #expect(errorCode { try isNil.matcher().matches(["ratio": [.double(number)]]) } == "malformed-row")
    #expect(errorCode { try QueryObject(player) } == "malformed-row")
  }

  @Test func aDateOrPointOutOfRangeIsRefused() throws {
    let matcher = try Player.condition { $0.joined < .now && $0.location != nil }.matcher(for: Player.self)
    let here = Coordinate(latitude: 1, longitude: 2)
    for player in [
      Player(joined: Date(timeIntervalSince1970: 1e13), location: here),
      Player(location: Coordinate(latitude: 91, longitude: 0)),
    ] {
      #expect(errorCode { try matcher.matches(player) } == "malformed-row")
    }
  }

  @Test func whatContainersWouldBlurIsRefused() {
    struct Box: QueryableFields {
      var groups: [Set<String>] = [], rolls: [Int?] = [], scores: [String: Int?] = [:], stats: [String: Stats] = [:]
      static let queryFields: FieldMap<Box> = [
        \.groups: "groups", \.rolls: "rolls", \.scores: "scores", \.stats: "stats",
      ]
    }
    #expect(errorCode { try Box.condition { $0.groups == [["a", "b"]] }.matcher() } == "unsupported-form")
    #expect(errorCode { try Box.condition { $0.groups.contains(["a", "b"]) }.matcher() } == "unsupported-form")
    #expect(errorCode { try Condition(#Predicate<Box> { $0.rolls.first == nil }) } == "unsupported-form")
    #expect(errorCode { try Condition(#Predicate<Box> { $0.scores["a"] == nil }) } == "unsupported-form")
    #expect(errorCode { try Condition(format: "stats.kim.helth > 1").matcher(for: Box.self) } == "unmapped-key-path")
  }

  @Test func anUnsavedModelCannotBePointedTo() {
    #expect(errorCode { try QueryObject(Player(team: Team(nil, city: "Oslo"))) } == "invalid-value")
  }

  @Test(arguments: [0, 1, 2]) func aModelThatHoldsItselfIsTooDeepAndDoesNotTrap(container: Int) throws {
    final class Link: QueryableFields {
      var list: [Link] = [], slice: ArraySlice<Link> = [], named: [String: Link] = [:]
      static let queryFields: FieldMap<Link> = [\.list: "0", \.slice: "1", \.named: "2"]
    }
    let link = Link()
    switch container {
    case 0: link.list = [link, link]
    case 1: link.slice = [link, link]
    default: link.named = ["a": link, "b": link]
    }
    defer { (link.list, link.slice, link.named) = ([], [], [:]) }
    let held = Field("\(container)")
    #expect(try (held.count > 0).matcher(for: Link.self).matches(link))
    #expect(errorCode { try (held == held).matcher(for: Link.self).matches(link) } == "too-deep")
    #expect(errorCode { try (Field("a") == link).parseWhere() } == "invalid-value")
  }
}
