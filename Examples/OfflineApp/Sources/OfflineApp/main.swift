// An offline-first app: it fetches typed models from a server, reads and edits them offline, refreshes, and sends the edit.

import Foundation
import WhereforeClient

struct Team: Codable, QueryableObject {
  var objectId: String?
  var city: String

  static let className = "Team"
}

struct Player: Codable, QueryableObject {
  var objectId: String?
  var name: String
  var nickname: String?
  var score: Int
  var team: Team?

  static let className = "Player"
}

let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString)
try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
defer { try? FileManager.default.removeItem(at: folder) }

let store = try ObjectStore(path: folder.appending(path: "offline.sqlite").path)
let server = Server()
guard let url = URL(string: "https://example.com/parse") else { exit(1) }
var client = ParseClient(server: url, applicationId: "app", database: .mongodb, sessionToken: "r:u1", cache: store)
client.configuration.transport = server
client.configuration.retries = 1

let me = Viewer.user("u1")
let leaders = Player.where { $0.score > 1000 && $0.team.city == "Oslo" }.order(by: .descending(\.score)).include(\.team)

func show(_ title: String, _ players: [Player]) {
  print(title)
  for player in players {
    print(" ", player.name, player.nickname ?? "-", player.score, player.team?.city ?? "no team")
  }
}

// The cache keeps the server's answer as it was. Pinned objects can be queried in any way, and edited.
let answer = try await client.fetch(leaders.untyped, cachePolicy: .networkOnly)
try store.replaceContents(ofLabel: "leaders", with: answer)

await server.setReachable(false)
show("Offline, from the cache:", try await client.fetch(leaders, cachePolicy: .networkElseCache))

try store.transaction { store in
  guard var sean = try store.fetch(leaders.where { $0.name == "Sean" }, as: me).first else { return }
  sean.score = 2500
  sean.nickname = nil
  try store.save(sean)
}
show("Edited offline:", try await store.async.fetch(leaders, as: me))

await server.setReachable(true)
await server.renameSean(to: "Seán")
// Any fetch refreshes the pinned copies of its objects.
show("Online, from the server:", try await client.fetch(leaders))
show("Refreshed, with the edit on top:", try await store.async.fetch(leaders, as: me))

while let change = try store.nextPendingChange() {
  try store.markSaved(change, response: await server.put(change.body, at: change.pointer))
}
print("Pending:", try store.pendingChanges().count)
