import Foundation
import WhereforeStore

private struct Score: Codable, Equatable, QueryableObject {
  var objectId: String?
  var playerName: String?
  var score: Int?
  var level: Int?

  static let className = "Score"
}

/// A store of 40,000 scores, with an index on the key that they are ordered by.
private final class Scores: Sendable {
  let store: ObjectStore
  let ids: [String]
  private let directory = FileManager.default.temporaryDirectory.appending(path: "wherefore-benchmark-\(UUID())")

  init(from path: String) throws {
    try FileManager.default.createDirectory(at: directory, withIntermediateDirectories: true)
    store = try ObjectStore(path: directory.appending(path: "scores.sqlite").path)
    ids = try store.pin(try objects(in: path, count: 40_000), className: "Score").map(\.objectId)
    try store.createIndex(on: "score", className: "Score")
  }

  deinit { try? FileManager.default.removeItem(at: directory) }

  /// Gives another object each time a score that it did not have, which moves it far in the order.
  func edit(_ turn: Int) throws {
    let score = 2001 + turn * 613 % 2000
    try store.update(
      ["objectId": .string(ids[turn * 7919 % ids.count]), "score": score.queryValue], className: "Score")
  }
}

private func microseconds(_ work: () async throws -> Void) async rethrows -> Double {
  try await ContinuousClock().measure(work) / .microseconds(1)
}

/// Microseconds from the start of an edit until a reader has the new list, and for running the query again.
func editsUnderList(scores path: String) async throws -> [String: Double] {
  let scores = try Scores(from: path)
  let query = Score.all().order(by: .descending(\.score))
  let typed = try await follow(scores.store.observe(query, as: .ignoringACLs), in: scores, firstTurn: 0) {
    try scores.store.fetch(query, as: .ignoringACLs)
  }
  let untyped = try await follow(scores.store.observe(query.untyped, as: .ignoringACLs), in: scores, firstTurn: 1000) {
    try scores.store.run(query, as: .ignoringACLs).objects
  }
  return ["models": typed.edit, "models again": typed.again, "objects": untyped.edit, "objects again": untyped.again]
}

/// The reader keeps each list until it has the next, as a view does.
private func follow<Item: Equatable>(
  _ updates: ResultUpdates<Item>, in scores: Scores, firstTurn: Int, run: () throws -> [Item]
)
  async throws -> (edit: Double, again: Double)
{
  var iterator = updates.makeAsyncIterator()
  var shown = try await iterator.next()?.results
  var edits: [Double] = []
  var runs: [Double] = []
  for turn in firstTurn..<firstTurn + 500 {
    let time = try await microseconds {
      try scores.edit(turn)
      shown = try await iterator.next()?.results
    }
    edits.append(time)
    guard turn % 100 == 99 else { continue }
    var fresh: [Item] = []
    runs.append(try await microseconds { fresh = try run() })
    guard shown == fresh else { throw Disagreement() }
  }
  return (edits.median, runs.median)
}

/// Microseconds for an edit, on the clock and in all threads, in two like stores. One has 1,000 observers of its class.
func editsBesideObservers(scores path: String) async throws -> [String: Double] {
  let alone = try Scores(from: path)
  let observed = try Scores(from: path)
  let (started, start) = AsyncStream.makeStream(of: Void.self)
  let readers = (0..<1000).map { number in
    let condition =
      switch number % 3 {
      case 0: Field("objectId") == "other\(number)"
      case 1: Field("score").isBetween(5000 + number, and: 5010 + number)
      default: Field("playerName").hasPrefix("Nobody\(number)")
      }
    return Task {
      var updates = 0
      for try await _ in observed.store.observe(ObjectQuery("Score").where(condition), as: .user("u\(number)")) {
        updates += 1
        start.yield()
      }
      return updates
    }
  }
  for await _ in started.prefix(readers.count) {}

  let editsPerRound = 100
  var times: [String: [Double]] = [:]
  for round in 0..<21 {
    for (name, scores) in [("alone", alone), ("observed", observed)] {
      let cpu = cpuMicroseconds()
      let wall = try await microseconds {
        for turn in 0..<editsPerRound { try scores.edit(round * editsPerRound + turn) }
      }
      // Work that the edits left to other threads counts too.
      try await Task.sleep(for: .milliseconds(20))
      times[name, default: []].append(wall / Double(editsPerRound))
      times[name + " cpu", default: []].append((cpuMicroseconds() - cpu) / Double(editsPerRound))
    }
  }
  for reader in readers {
    reader.cancel()
    guard try await reader.value == 1 else { throw Disagreement() }
  }
  return times.mapValues(\.median)
}
