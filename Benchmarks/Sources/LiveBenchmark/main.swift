// Times the index of subscriptions and a store's observers. It prints one JSON object, with a number for each figure.
//
//     LiveBenchmark match|memory|memory-viewers SUBSCRIPTIONS.jsonl COUNT SCORES.jsonl
//     LiveBenchmark list|unrelated SCORES.jsonl

import Foundation
import WhereforeStore

let arguments = Array(CommandLine.arguments.dropFirst())
let figures: [String: Double]
switch (arguments.first, arguments.count) {
case ("match", 4):
  figures = try matching(
    subscriptions: try lines(of: arguments[1], count: Int(arguments[2]) ?? 0), scores: arguments[3])
case ("memory", 4), ("memory-viewers", 4):
  let subscriptions = try lines(of: arguments[1], count: Int(arguments[2]) ?? 0)
  figures = try memory(subscriptions: subscriptions, withViewers: arguments[0] == "memory-viewers")
case ("list", 2): figures = try await editsUnderList(scores: arguments[1])
case ("unrelated", 2): figures = try await editsBesideObservers(scores: arguments[1])
default:
  print("usage: see the top of Benchmarks/Sources/LiveBenchmark/main.swift")
  exit(2)
}
print(figures.queryValue.json)
