import Foundation
import Testing
import Wherefore

/// Models that declare no `queryFields`.
@Suite struct DerivedModelTests {
  enum Suit: String, Codable, QueryValueConvertible { case hearts, spades, clubs }
  enum Level: Int, Codable, QueryValueConvertible {
    case low = 10
    case high = 20
  }

  struct Health: Codable, QueryableFields {
    var points = 0
    var armour = 0

    enum CodingKeys: String, CodingKey {
      case points = "hp"
      case armour
    }
  }

  struct Notes: Codable, QueryableFields { var text: String? }

  final class Guild: Codable, QueryableObject {
    let objectId: String?
    var town = "Oslo"
    var parent: Guild?
    var members: [Hero] = []
    var shout: String { town }
    lazy var firstTown = town

    init(_ objectId: String) { self.objectId = objectId }

    static let className = "Guild"
  }

  struct Hero: Codable, QueryableObject {
    var objectId: String?
    var first = ""
    var last = ""
    var nickname: String?
    var isActive = false
    var isBanned = false
    var isNew: Bool?
    var wins = 0
    var losses = 0 { didSet {} }
    var suit = Suit.hearts
    var trump: Suit?
    var level = Level.low
    var health = Health()
    var best: Health?
    var notes = Notes()
    var tags: Set<String> = []
    var born = Date(timeIntervalSince1970: 0)
    var home: Coordinate?
    var owner: ObjectPointer?
    var token: UUID?
    var page: URL?
    var photo: Data?
    var guild: Guild?
    var uncoded = 7
    var alias: Int { wins }
    var firstTag: String { Array(tags)[9] }
    var capped: Int {
      get { min(wins, 1000) }
      set { wins = newValue }
    }

    // The first two are crossed, so that a property's name says nothing of its key.
    enum CodingKeys: String, CodingKey {
      case first = "last"
      case last = "first"
      case isBanned = "banned"
      case objectId, nickname, isActive, isNew, wins, losses, suit, trump, level, health, best, notes, tags, born, home
      case owner, token, page, photo, guild
    }

    static let className = "Hero"
  }

  private func key<Model: QueryableFields>(_ keyPath: KeyPath<Model, some QueryValueConvertible>) -> String? {
    let query = ObjectQuery("A").order(by: .ascending(keyPath))
    return errorCode { try query.cacheKey() } ?? query.sortKeys.first?.key
  }

  private func message(of call: () throws -> Any) -> String {
    do { return "\(try call())" } catch { return "\(error)" }
  }

  @Test func everyStoredPropertyHasItsOwnKey() {
    let keys = [
      key(\Hero.objectId), key(\Hero.first), key(\Hero.last), key(\Hero.nickname), key(\Hero.isActive),
      key(\Hero.isBanned), key(\Hero.isNew), key(\Hero.wins), key(\Hero.losses), key(\Hero.suit), key(\Hero.trump),
      key(\Hero.level), key(\Hero.notes), key(\Hero.tags), key(\Hero.born), key(\Hero.home), key(\Hero.owner),
      key(\Hero.token), key(\Hero.page), key(\Hero.photo), key(\Hero.guild), key(\Hero.health.points),
      key(\Hero.best?.armour), key(\Guild.objectId), key(\Guild.parent), key(\Guild.members),
    ]
    let expected = """
      objectId last first nickname isActive banned isNew wins losses suit trump level notes tags born home owner \
      token page photo guild health.hp best.armour objectId parent members
      """
    #expect(keys == expected.split(separator: " ").map(String.init))
  }

  @Test func aPropertyThatIsNotDecodedHasNoKey() {
    let keys = [
      key(\Hero.uncoded), key(\Hero.alias), key(\Hero.firstTag), key(\Hero.capped), key(\Guild.shout),
      key(\Guild.firstTown),
    ]
    #expect(keys.allSatisfy { $0 == "unmapped-key-path" })
    #expect(message { try Hero.where { $0.alias == 1 }.parseWhere() }.contains("list it in queryFields"))
    #expect(message { try Condition(format: "wnis > 1").matcher(for: Hero.self) }.contains("'wins'"))
  }

  @Test func everyWayInWorks() throws {
    let heroes = [
      Hero(
        objectId: "a", first: "Kim", isBanned: true, losses: 2, suit: .clubs, best: Health(points: 5), guild: Guild("g")
      ),
      Hero(objectId: "b", last: "Kim", isActive: true),
    ]
    let conditions = [
      try Condition(
        format: "#last == 'Kim' AND banned == YES AND best.hp > 4 AND guild.town == 'Oslo' AND losses == 2"),
      Hero.condition { $0.first == "Kim" && $0.isBanned && $0.best.points > 4 && $0.guild.town == "Oslo" },
      Hero.condition { $0.suit == .clubs && $0.losses == 2 },
      try Condition(#Predicate<Hero> { $0.first == "Kim" && $0.isBanned && $0.guild?.town == "Oslo" }),
    ]
    let source = ["Hero": try heroes.map { try QueryObject($0) }, "Guild": [try QueryObject(Guild("g"))]]
    for condition in conditions {
      #expect(try heroes.filter(condition.matcher(for: Hero.self)).map(\.objectId) == ["a"])
      #expect(try Hero.all().where(condition).run(on: source, as: .ignoringACLs).objects.map(\.objectId) == ["a"])
    }
    let query = Hero.all().order(by: .descending(\.best.points)).include(\.guild.members.guild)
    #expect(try query.restRequest().parameters.json == #"{"order":"-best.hp","include":"guild.members.guild"}"#)
    #expect(try QueryObject(heroes[1]).decode(Hero.self).last == "Kim")
    #expect(try QueryObject(Health(points: 1)).json == #"{"hp":1,"armour":0}"#)
  }

  class Vehicle: Codable, QueryableObject {
    var wheels = 4
    var doors = 2
    let maker: String

    init(maker: String) { self.maker = maker }

    static let className = "Vehicle"
  }

  final class Truck: Vehicle {
    var load = 0

    private enum CodingKeys: String, CodingKey { case load = "kg" }

    init() { super.init(maker: "Volvo") }

    required init(from decoder: any Decoder) throws {
      load = try decoder.container(keyedBy: CodingKeys.self).decode(Int.self, forKey: .load)
      try super.init(from: decoder)
    }

    override func encode(to encoder: any Encoder) throws {
      var container = encoder.container(keyedBy: CodingKeys.self)
      try container.encode(load, forKey: .load)
      try super.encode(to: encoder)
    }
  }

  @Test func aSubclassHasItsOwnKeysAndThoseItInherits() throws {
    let query = Truck.where { $0.load == 0 && $0.doors == 2 && $0.maker == "Volvo" }
    #expect(try query.parseWhere() == #"{"kg":0,"doors":2,"maker":"Volvo"}"#)
    #expect(try query.matcher(for: Truck.self).matches(Truck()))
    #expect(try Vehicle.where { $0.wheels == 4 && $0.doors == 2 }.matcher(for: Vehicle.self).matches(Truck()))
  }

  struct Custom: Decodable, QueryableFields {
    var plain: Int
    var defaulted: Int
    var lowered: String
    var clamped: Int
    var negated: Bool
    var sorted: [Int]
    var copied: Int
    var copy: Int
    var borrowed: String
    var renamed: String
    var flattened: Int

    enum CodingKeys: CodingKey {
      case plain, defaulted, lowered, clamped, negated, sorted, copied, borrowed, renamed, legacy, box
    }

    init(from decoder: any Decoder) throws {
      let values = try decoder.container(keyedBy: CodingKeys.self)
      plain = try values.decode(Int.self, forKey: .plain)
      guard plain >= 0 else { throw CancellationError() }
      defaulted = try values.decodeIfPresent(Int.self, forKey: .defaulted) ?? 5
      lowered = try values.decode(String.self, forKey: .lowered).lowercased()
      clamped = min(100, try values.decode(Int.self, forKey: .clamped))
      negated = !(try values.decode(Bool.self, forKey: .negated))
      sorted = try values.decode([Int].self, forKey: .sorted).sorted()
      copied = try values.decode(Int.self, forKey: .copied)
      copy = copied
      borrowed = try values.decodeIfPresent(String.self, forKey: .borrowed) ?? lowered
      renamed = try values.decodeIfPresent(String.self, forKey: .renamed) ?? values.decode(String.self, forKey: .legacy)
      flattened = try values.nestedContainer(keyedBy: CodingKeys.self, forKey: .box).decode(Int.self, forKey: .plain)
    }
  }

  @Test func whatDecodingChangesIsRefused() {
    #expect(key(\Custom.plain) == "plain" && key(\Custom.defaulted) == "defaulted")
    let changed = [
      key(\Custom.lowered), key(\Custom.clamped), key(\Custom.negated), key(\Custom.sorted), key(\Custom.copied),
      key(\Custom.copy), key(\Custom.borrowed), key(\Custom.renamed), key(\Custom.flattened),
    ]
    #expect(changed == changed.map { _ in "unmapped-key-path" })
    for name in ["lowered", "clamped", "copied", "legacy", "box"] {
      #expect(message { try Field(name).exists.matcher(for: Custom.self) }.contains("list it in queryFields"))
    }
  }

  @Test func whatEncodingChangesIsRefused() {
    struct Swapped: Codable, QueryableFields {
      var a = 0
      var b = 0
      var c = 0

      func encode(to encoder: any Encoder) throws { try ["a": b, "b": a, "c": c].encode(to: encoder) }
    }
    #expect([key(\Swapped.a), key(\Swapped.b), key(\Swapped.c)] == ["unmapped-key-path", "unmapped-key-path", "c"])
    #expect(errorCode { try QueryObject(Swapped()) } == "unmapped-key-path")
  }

  @Test func queryFieldsCanAddToWhatIsDerived() throws {
    struct Mixed: Codable, QueryableFields {
      var wins = 2
      var health = Health()
      var doubled: Int { 2 * wins }

      static let queryFields: FieldMap<Mixed> = .derived(adding: [\.doubled: "doubled"])
    }
    struct Listed: QueryableFields {
      var health = Health()

      static let queryFields: FieldMap<Listed> = [\.health: "state"]
    }
    #expect(try Mixed.condition { $0.wins == 2 && $0.doubled == 4 }.matcher(for: Mixed.self).matches(Mixed()))
    #expect(key(\Listed.health.points) == "state.hp")
  }

  @Test func aTypeThatQueriesCannotReadSpoilsOnlyItsOwnKey() throws {
    enum Shape: Codable {
      case circle(radius: Double)
      case dot
    }
    struct Drawing: Codable, QueryableFields {
      var name = "a"
      var shape = Shape.dot
    }
    #expect(try Drawing.condition { $0.name == "a" }.matcher(for: Drawing.self).matches(Drawing()))
    #expect(message { try QueryObject(Drawing()) }.contains("neither QueryValueConvertible nor QueryableFields"))
  }

  @Test func aModelThatCannotBeProbedSaysWhatToWrite() {
    struct Picky: Decodable, QueryableFields {
      var email: String

      init(from decoder: any Decoder) throws {
        email = try [String: String](from: decoder)["email"] ?? ""
        guard email.contains("@") else { throw CancellationError() }
      }
    }
    final class Endless: Decodable, QueryableFields { let next: Endless }
    #expect(message { try Picky.condition { $0.email == "" }.parseWhere() }.contains("list its properties in"))
    #expect(message { try Endless.condition { $0.next != nil }.parseWhere() }.contains("list its properties in"))
  }

  @Test func aMapOfAnotherTypeIsRefused() {
    struct Pasted: Codable, QueryableFields {
      var wins = 0

      static let queryFields: FieldMap<Stats> = [\.health: "wins"]
    }
    #expect(message { try QueryObject(Pasted()) }.contains("write FieldMap<Pasted>"))
  }

  @Test func tasksMayDeriveAtOnce() async {
    struct Fresh: Codable, QueryableFields { var wins: Int }
    await withTaskGroup { group in
      for _ in 0..<8 { group.addTask { Fresh.condition { $0.wins == 1 } } }
      for await condition in group { #expect(condition == (Field("wins") == 1)) }
    }
  }
}
