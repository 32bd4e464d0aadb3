// An offline-first app: it reads typed models from a server, edits them offline, refreshes, and sends the edit.

import Foundation
import WhereforeStore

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
var server = Server()
let me = Viewer.user("u1")
let leaders = Player.where { $0.score > 1000 && $0.team.city == "Oslo" }.order(by: .descending(\.score)).include(\.team)

@MainActor func refresh() throws {
  let answer = try QueryResults(restResponse: server.get(try leaders.restRequest()), for: leaders)
  try store.replaceContents(ofLabel: "leaders", with: answer)
}

@MainActor func show(_ title: String) async throws {
  print(title)
  for player in try await store.async.fetch(leaders, as: me) {
    print(" ", player.name, player.nickname ?? "-", player.score, player.team?.city ?? "no team")
  }
}

try refresh()

try store.transaction { store in
  guard var sean = try store.fetch(leaders.where { $0.name == "Sean" }, as: me).first else { return }
  sean.score = 2500
  sean.nickname = nil
  try store.save(sean)
}
try await show("Edited offline:")

server.renameSean(to: "Seán")
try refresh()
try await show("Refreshed, with the edit on top:")

while let change = try store.nextPendingChange() {
  try store.markSaved(change, response: server.put(change.body, at: change.pointer))
}
print("Pending:", try store.pendingChanges().count)
