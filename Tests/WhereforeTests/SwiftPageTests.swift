import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

/// The examples of `docs/swift.md` and `docs/models.md`, in their order.
@Suite struct SwiftPageTests {
  struct Club: Codable, QueryableObject {
    var objectId: String?
    var city: String

    static let className = "Club"
  }

  struct Record: Codable, QueryableFields {
    var wins: Int
  }

  struct Member: Codable, QueryableObject {
    var objectId: String?
    var name: String
    var isActive: Bool
    var record: Record?
    var club: Club?

    static let className = "Member"
  }

  @Test(arguments: ["docs/swift.md", "docs/models.md"]) func everyExampleIsInThisFile(page: String) throws {
    for code in try Page(page).blocks("swift") { #expect(try Page.file(#filePath, holds: code), "\(code)") }
  }

  @Test func theSwiftPage() throws {
    let print = PrintRecorder()

    let fromFormat = try Condition(format: "score > 1000")
    let fromBuilder = Field("score") > 1000
    let fromParse = try Condition(parseWhere: #"{"score":{"$gt":1000}}"#)
    print(fromFormat == fromBuilder && fromBuilder == fromParse)

    let nearby = Field("home").isWithin(.kilometers(5), of: Coordinate(latitude: 59.9, longitude: 10.7))
    let combined = Condition.any([fromFormat, nearby]) && !(Field("level") == 1)
    print(combined.formatString)

    let typedByUser = "O'Neil"
    let byName = try Condition(format: "name == \(typedByUser) AND \(key: "level") > \(3)")
    print(try byName.parseWhere())

    let byArguments = try Condition(
      format: "%K > %d AND name == $who", arguments: ["score", 1000], variables: ["who": "Kim"])
    print(byArguments.formatString)

    do {
      _ = try Condition(parsing: "level NOT IN {3, 5}")
    } catch let error as QueryError {
      print(error.diagnostics[0].code)
      print(error.diagnostics[0].fix ?? "")
    }

    let winners = Member.where { $0.isActive && $0.record.wins > 9 }.order(by: .descending(\.record.wins))
    print(try winners.condition.parseWhere())

    let query = winners.limit(20).include(\.club).withCount()
    let request = try query.restRequest()
    print(request.path)
    let url = "https://example.com/parse" + request.description

    let body = #"{"results":[{"objectId":"m1","name":"Kim","isActive":true}],"count":1}"#
    let answer = try QueryResults(restResponse: body.utf8)
    print(try answer.objects.map { try $0.decode(Member.self).name })

    let matcher = try Condition(format: "record.wins > 9").matcher()
    print(try matcher.matches(["record": ["wins": 12]]))
    print(try matcher.matches(json: #"{"record":{"wins":3}}"#))

    let oslo = Club(objectId: "c1", city: "Oslo")
    let members = [
      Member(objectId: "m1", name: "Kim", isActive: true, record: Record(wins: 12), club: oslo),
      Member(objectId: "m2", name: "Lee", isActive: true),
    ]
    print(try members.filter(winners.matcher(for: Member.self)).map(\.name))

    let source = ["Member": try members.map { try QueryObject($0) }, "Club": [try QueryObject(oslo)]]
    let results = try query.run(on: source, as: .user("u1"))
    print(try results.objects.map { try $0.decode(Member.self).club?.city ?? "" })

    let alphabetical = Member.all().order(by: .ascending(\.name, options: .caseInsensitive)).limit(1)
    let first = try members.filter(alphabetical.after(nil).matcher(for: Member.self))
    let cursor = try alphabetical.after(nil).cursor(after: first[0])
    print(try members.filter(alphabetical.after(cursor).matcher(for: Member.self)).map(\.name))

    let schema = SchemaCatalog(["Member": ["club": .pointer(to: "Club")], "Club": ["city": .string]])
    let options = CompileOptions(catalog: schema) { print($0.message) }

    print(try ObjectQuery("Member").where(Field("club.city") == "Oslo").parseWhere(options: options))

    _ = try ObjectQuery("Club").where(Field("citi") == "Oslo").parseWhere(options: options)

    let saved = try JSONEncoder().encode(query)
    print(try JSONDecoder().decode(ModelQuery<Member>.self, from: saved) == query)

    let one = ObjectQuery("Member").where(Field("level").isIn([3, 5]) && Field("wins") > 9)
    let other = ObjectQuery("Member").where(Field("wins") > 9 && Field("level").isIn([5, 3]))
    print(try one.cacheKey() == other.cacheKey())

    if case .comparison(.key(let key), .greater, .value(let bound), quantifier: nil, options: []) =
      try fromFormat.view()
    {
      print(key.path, bound.json)
    }

    #expect(try print.lines == Page("docs/swift.md").printedLines)
    #expect(answer.count == 1)
    #expect(try ObjectQuery(restRequest: url).cacheKey() == query.cacheKey())
    #expect(try Condition(parsing: combined.formatString) == combined)
    #expect(errorCode { try query.where(Condition(format: "wins > losses")).restRequest() } == "unsupported-clause")
  }

  @Test func theModelsPage() throws {
    let print = PrintRecorder()

    let locals = Member.where { $0.record.wins > 9 }.where { $0.club?.city == "Oslo" }
    print(try locals.parseWhere())

    let everyone = Member.all().order(by: .descending(\.record.wins), .ascending(\.name)).include(\.club)
    print(try everyone.restRequest().parameters.json)

    let oslo = Club(objectId: "c1", city: "Oslo")
    let kim = Member(name: "Kim", isActive: true, record: Record(wins: 12), club: oslo)
    print(try QueryObject(kim).json)

    let inOslo = try Condition(format: "club.city == 'Oslo'").matcher(for: Member.self)
    print(try inOslo.matches(kim))

    let imported = try Condition(#Predicate<Member> { $0.isActive && $0.name == "Kim" })
    print(try imported.parseWhere())

    struct Match: Codable, QueryableFields {
      var goals: [Int]
      var total: Int { goals.reduce(0, +) }

      static let queryFields: FieldMap<Match> = .derived(adding: [\.total: "total"])
    }

    print(try QueryObject(Match(goals: [1, 2])).json)

    struct Venue: QueryableFields {
      var seats: Int

      static let queryFields: FieldMap<Venue> = [\.seats: "capacity"]
    }

    print(Venue.condition { $0.seats > 100 }.formatString)

    #expect(try print.lines == Page("docs/models.md").printedLines)
    #expect(try QueryObject(Venue(seats: 9)) == ["capacity": 9])
    #expect(throws: (any Error).self) { try QueryObject(kim).decode(Member.self) }
    #expect(errorCode { try Condition(format: "name > 5").matcher(for: Member.self) } == "type-mismatch")

    let chained = try Condition(#Predicate<Member> { ($0.record?.wins ?? 0) > 9 && $0.club?.city == "Oslo" })
    #expect(try chained.matcher(for: Member.self).matches(kim))

    let newcomer = Member(name: "Lee", isActive: true, club: Club(city: "Oslo"))
    #expect(errorCode { try QueryObject(newcomer) } == "invalid-value")
  }
}
