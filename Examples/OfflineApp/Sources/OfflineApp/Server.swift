import Foundation
import WhereforeClient

/// Stands in for Parse Server and the network, so that the example runs anywhere. An app needs no transport of its own.
actor Server: ParseTransport {
  private static let team = ObjectPointer(className: "Team", objectId: "t1").queryValue
  private static let firstDay: QueryValue = "2024-06-01T00:00:00.000Z"

  private var isReachable = true
  private let teams: [QueryObject] = [["objectId": "t1", "city": "Oslo"]]
  private var players: [QueryObject] = [
    ["objectId": "p1", "name": "Sean", "nickname": "S", "score": 1337, "team": team, "updatedAt": firstDay],
    ["objectId": "p2", "name": "Zoë", "score": 1900, "team": team, "updatedAt": firstDay],
    ["objectId": "p3", "name": "Kim", "score": 400, "team": team, "updatedAt": firstDay],
  ]

  func setReachable(_ isReachable: Bool) { self.isReachable = isReachable }

  func renameSean(to name: String) {
    players[0]["name"] = .string(name)
    players[0]["updatedAt"] = "2024-06-02T00:00:00.000Z"
  }

  func send(_ request: ParseHTTPRequest) throws -> ParseHTTPResponse {
    guard isReachable else { throw URLError(.notConnectedToInternet) }
    let query = try ObjectQuery(restRequest: request.url.absoluteString)
    let results = try query.run(on: ["Player": players, "Team": teams], as: .user("u1"))
    let body: QueryObject = ["results": .array(results.objects.map(QueryValue.object))]
    return ParseHTTPResponse(status: 200, body: Data(body.json.utf8))
  }

  /// The client only reads, so an app sends its edits itself.
  func put(_ body: QueryObject, at pointer: ObjectPointer) -> QueryObject {
    print("PUT /classes/\(pointer.className)/\(pointer.objectId) \(body)")
    return ["updatedAt": "2024-06-03T00:00:00.000Z"]
  }
}
