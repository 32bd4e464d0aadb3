import Foundation
import WhereforeStore

/// Stands in for an HTTP client and Parse Server.
struct Server {
  private var sean = #""name":"Sean","updatedAt":"2024-06-01T00:00:00.000Z""#

  mutating func renameSean(to name: String) { sean = #""name":"\#(name)","updatedAt":"2024-06-02T00:00:00.000Z""# }

  func get(_ request: RESTRequest) -> Data {
    print("GET \(request.path) \(request.parameters)")
    let team = #"{"__type":"Object","className":"Team","objectId":"t1","city":"Oslo"}"#
    let players = [
      #"{"objectId":"p2","name":"Zoë","score":1900,"team":\#(team)}"#,
      #"{"objectId":"p1",\#(sean),"nickname":"S","score":1337,"team":\#(team)}"#,
    ]
    return Data(#"{"results":[\#(players.joined(separator: ","))]}"#.utf8)
  }

  func put(_ body: QueryObject, at pointer: ObjectPointer) -> QueryObject {
    print("PUT /classes/\(pointer.className)/\(pointer.objectId) \(body)")
    return ["updatedAt": "2024-06-03T00:00:00.000Z"]
  }
}
