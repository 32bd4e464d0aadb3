// The fast scanner against the general one: the same rows, and the same errors in the same places.

import Properties

@testable import Wherefore
@testable import WhereforeCore
@testable import WhereforeMatch

private let queries: [ResolvedQuery] = [
  ObjectQuery("A"),
  try? ObjectQuery("A").where(Condition(parsing: "a > 1 OR b CONTAINS[cd] 'é' OR c.x == true OR c.a.b IN {1, 2}")),
  try? ObjectQuery("A").where(Condition(parsing: "b CONTAINS[c] 'ab' OR b LIKE '*c?' OR ANY c.x < 0.5"))
    .order(by: .descending("c.a")),
  try? ObjectQuery("A").where(Condition(parsing: "distance(a, geo(1, 2)) < km(900) OR c.x != nil"))
    .select("a", "b", "c.x", "c.a.b"),
].compactMap { $0.flatMap { try? CompileOptions().resolve($0) } }

@_cdecl("LLVMFuzzerTestOneInput")
func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> CInt {
  require(queries.count == 4, "a query of the fuzzer's own does not compile")
  let bytes = Array(UnsafeBufferPointer(start: start, count: count))
  // Each row comes again after all have been learnt.
  let text = bytes + [UInt8(ascii: "\n")] + bytes
  let query = queries[count % queries.count]
  let chunkBytes = count / 4 % 2 == 0 ? text.count + 1 : 40 + count % 64
  let general = scan(Text(bytes: text, chunkBytes: chunkBytes, shortcuts: .never), with: query)
  let fast = scan(Text(bytes: text, chunkBytes: chunkBytes, shortcuts: .always), with: query)
  require(fast == general, "the fast scanner gives \(fast), and the general one \(general)")
  return 0
}

/// The results, and each error with its place.
private func scan(_ text: Text, with query: ResolvedQuery) -> [String] {
  var events: [String] = []
  var text = text
  text.skip = { events.append("\($0)") }
  do {
    try CompileOptions().executor(on: nil).run(query, in: text) { hits in
      hits.lines.forEach { events.append($0.text) }
      events += hits.values.map(\.json)
    }
  } catch {
    events.append("\(error)")
  }
  return events
}

private struct Text: RowSource {
  let bytes: [UInt8]
  let chunkBytes: Int
  let shortcuts: ScanSettings.Shortcuts
  var skip: ((QueryError) -> Void)?

  var form: RowForm { .text }

  func has(_ className: String) -> Bool { true }

  func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    var settings = ScanSettings()
    settings.chunkBytes = chunkBytes
    settings.shortcuts = shortcuts
    settings.skipInvalid = skip
    let input = Spool(name: "rows")
    try input.append(bytes)
    try RowStream.scan(input, with: program, settings: settings, take: take)
  }
}
