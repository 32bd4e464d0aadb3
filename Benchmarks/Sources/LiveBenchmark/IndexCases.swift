import Foundation
import WhereforeStore

private let quiet = CompileOptions { _ in }

/// The query of a line such as `{"id":7,"where":{"level":3}}`.
private func query(in line: String) throws -> ObjectQuery {
  let condition = try QueryObject(json: line)["where"]?.json ?? ""
  return ObjectQuery("Score").where(try Condition(parseWhere: condition))
}

private func index(of subscriptions: [String], withViewers: Bool = false) throws -> SubscriptionIndex<Int> {
  var index = SubscriptionIndex<Int>(options: quiet)
  for (id, line) in subscriptions.enumerated() {
    try index.insert(try query(in: line), id: id, as: withViewers ? .user("user\(id)") : .ignoringACLs)
  }
  return index
}

/// Microseconds for each object, by the index and by a loop over matchers, and the matches that each has on average.
///
/// The loop is so slow that it gets only a sample of the objects, and none past 100,000 subscriptions.
func matching(subscriptions: [String], scores: String) throws -> [String: Double] {
  let published = try objects(in: scores, count: 20_000)
  let index = try index(of: subscriptions)
  let hasLoop = subscriptions.count <= 100_000
  let matchers = try (hasLoop ? subscriptions : []).map { try query(in: $0).matcher(options: quiet) }
  let sample = stride(from: 0, to: published.count, by: max(1, subscriptions.count / 500)).map { published[$0] }
  var matches = 0
  var indexTimes: [Double] = []
  var loopTimes: [Double] = []
  for _ in 0..<3 {
    let start = cpuMicroseconds()
    matches = try published.reduce(0) { try $0 + index.matches($1, className: "Score").count }
    let middle = cpuMicroseconds()
    let looped = try sample.map { object in try matchers.indices.filter { try matchers[$0].matches(object) } }
    indexTimes.append((middle - start) / Double(published.count))
    loopTimes.append((cpuMicroseconds() - middle) / Double(sample.count))
    guard try !hasLoop || looped == sample.map({ try index.matches($0, className: "Score") }) else {
      throw Disagreement()
    }
  }
  return ["index": indexTimes.median, "loop": loopTimes.median, "matches": Double(matches) / Double(published.count)]
}

/// The bytes by which each subscription makes the process grow, and the microseconds to read and insert it.
func memory(subscriptions: [String], withViewers: Bool) throws -> [String: Double] {
  func residentBytes() throws -> Double {
    let pages = try String(contentsOfFile: "/proc/self/statm", encoding: .utf8).split(separator: " ")[1]
    return (Double(pages) ?? 0) * Double(getpagesize())
  }
  let before = try residentBytes()
  let start = cpuMicroseconds()
  let index = try index(of: subscriptions, withViewers: withViewers)
  let time = cpuMicroseconds() - start
  let growth = try residentBytes() - before
  return ["bytes": growth / Double(index.count), "insert": time / Double(index.count)]
}
