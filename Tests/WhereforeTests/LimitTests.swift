import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct LimitTests {
  private static func nest(_ count: Int, _ opening: String, _ core: String, _ closing: String) -> String {
    String(repeating: opening, count: count) + core + String(repeating: closing, count: count)
  }

  private static let formatShapes: [(opening: String, core: String, closing: String, rest: String)] = [
    ("NOT ", "a == 1", "", ""), ("(", "a == 1", ")", ""), ("a == 1 AND (b == 2 OR (", "c == 3", "))", ""),
    ("-", "a", "", " == 1"),
    ("abs(", "a", ")", " == 1"), ("{", "1", "}", " == a"), ("a + ", "1", "", " == 1"), ("a ** ", "1", "", " == 1"),
    ("a[", "0", "]", " == 1"),
    ("a.", "a", "", " == 1"), ("SUBQUERY(a, $x, ", "$x == 1", ").@count > 0", ""),
    ("a IN query('A', ", "b == 1", ")", ""),
    ("object('k', ", "1", ")", " == a"), ("NOT (a == 1 AND ", "b == 1", ")", ""), ("p.", "a", "", " > b"),
  ]
  private static let whereShapes: [(opening: String, core: String, closing: String, rest: String)] = [
    (#"{"a":1,"$or":[{"b":1},"#, #"{"c":1}"#, "]}", ""), (#"{"$nor":["#, #"{"c":1}"#, "]}", ""),
    (#"{"a":"#, "1", "}", ""),
    (#"{"a":{"$inQuery":{"className":"A","where":"#, "{}", "}}}", ""),
  ]

  private static func read(_ shape: (opening: String, core: String, closing: String, rest: String), depth: Int) throws
    -> Condition
  {
    let text = nest(depth, shape.opening, shape.core, shape.closing) + shape.rest
    return shape.opening.hasPrefix("{\"") ? try Condition(parseWhere: text) : try Condition(parsing: text)
  }

  private static func onSmallStack(_ body: @escaping @Sendable () throws -> Void) async throws {
    try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Void, any Error>) in
      let thread = Thread { continuation.resume(with: Result(catching: body)) }
      // A sanitizer's frames are larger, and its threads keep their own state on the stack.
      thread.stackSize = dlsym(dlopen(nil, RTLD_NOW), "__tsan_init") == nil ? 512 << 10 : 8 << 20
      thread.start()
    }
  }

  @Test(arguments: formatShapes + whereShapes)
  func theDeepestQueryRunsEverywhereOnASmallStack(shape: (opening: String, core: String, closing: String, rest: String))
    async throws
  {
    try await Self.onSmallStack {
      #expect(errorCode { try Self.read(shape, depth: 5000) } == "too-deep")

      let options = CompileOptions(
        catalog: SchemaCatalog(["A": ["p": .pointer(to: "A"), "a": .array, "b": .number, "c": .number]])
      ) { _ in }
      let queries = (1...70).reversed().lazy.compactMap { try? ObjectQuery("A").where(Self.read(shape, depth: $0)) }
      let query = try #require(queries.first { (try? options.resolve($0)) != nil })
      #expect(try Condition(parsing: query.condition.formatString) == query.condition)
      let row: QueryObject = ["objectId": "1", "a": [1], "p": .pointer(ObjectPointer(className: "A", objectId: "1"))]
      _ = try (query.cacheKey(), query.hashValue, query.run(on: ["A": [row]], as: .anonymous, options: options))
      var index = SubscriptionIndex<Int>(on: ["A": [row]], options: options)
      try index.insert(query, id: 1, as: .anonymous)
      let isMatch = try query.matcher(on: ["A": [row]], as: .anonymous, options: options).matches(row)
      #expect(try index.matches(row, className: "A") == (isMatch ? [1] : []))
      for target in [
        QueryTarget.parseServer, .parse(.iOSSDK), .sql(.sqlite, layout: .document()),
        .sql(.postgres, layout: .columns()),
      ] {
        #expect(
          query.diagnostics(for: target, options: options).allSatisfy {
            $0.severity != .error || [.unsupported, .limit].contains($0.kind)
          })
        _ = try query.plan(for: target, options: options)
      }
    }
  }

  @Test func eachSizeLimitIsADiagnosticAndCanBeRaised() throws {
    var small = QueryLimits()
    (small.textBytes, small.nodes, small.listItems) = (60, 4, 3)
    #expect(
      errorCode { try Condition(parsing: "a == '\(String(repeating: "x", count: 60))'", limits: small) }
        == "text-too-long")
    #expect(
      errorCode { try Condition(parsing: "a == 1 OR a == 2 OR a == 3 OR a == 4", limits: small) } == "too-many-nodes")
    #expect(
      errorCode { try Condition(parseWhere: #"{"a":{"$in":[1,2]},"b":{"$in":[3,4]}}"#, limits: small) }
        == "too-many-items")
    #expect(
      errorCode { try Condition(parsing: "a IN %1$@ OR b IN %1$@", arguments: [[1, 2]], limits: small) }
        == "too-many-items")
    var large = QueryLimits()
    large.listItems = 100_001
    #expect(errorCode { try Field("a").isIn(0...100_000).matcher() } == "too-many-items")
    #expect(try Condition(format: "a IN \(Array(0...100_000))", limits: large).matcher().matches(["a": 100_000]))
  }

  @Test func aRowPastItsLimitsIsADiagnostic() throws {
    let matcher = try (Field("a") == 1).matcher()
    let deep = (0..<200).reduce(QueryValue.null) { inner, _ in [inner] }
    #expect(errorCode { try matcher.matches(["a": deep]) } == "too-deep")
    #expect(errorCode { try matcher.matches(json: Self.nest(100_000, "[", "", "]")) } == "too-deep")
    #expect(errorCode { try QueryValue(json: Self.nest(100_000, "[", "", "]")) } == "too-deep")
    #expect(errorCode { try matcher.matches(json: [UInt8](repeating: 0x20, count: 16 << 20 + 1)) } == "row-too-large")
  }

  @Test func nestedBetweensCannotGrowWithoutBound() throws {
    let condition = try Condition(parsing: Self.nest(19, "SUBQUERY(a, $x, ", "b == 1", ").@count BETWEEN {1, 2}"))
    #expect(errorCode { try condition.matcher() } == "too-many-nodes")
  }

  @Test func nestedLoopsStopAtTheirLimit() throws {
    var options = CompileOptions()
    options.limits.loopSteps = 1000
    let matcher = try Condition(parsing: Self.nest(20, "SUBQUERY(a, $x, ", "$x == 0", ").@count > 0")).matcher(
      options: options)
    #expect(errorCode { try matcher.matches(["a": [1, 2, 3, 4]]) } == "loop-limit")
    #expect(try !matcher.matches(["a": [1]]))
    #expect(
      errorCode {
        try Condition(format: "ANY a > a.@max").matcher(options: options).matches(["a": Array(1...100).queryValue])
      } == "loop-limit")
  }

  @Test func anArenaReusesWhatALoopsStepsTook() {
    var arena = Arena()
    let kept = arena.store(text: "kept")
    let mark = arena.mark
    let blocks = (0..<200).map { _ in
      for _ in 0..<3 { _ = arena.allocate(UInt8.self, count: 3 << 20) }
      arena.rewind(to: mark)
      return arena.mark.block?.load(as: UnsafeMutableRawPointer?.self)
    }
    // Each block starts with the address of the one before it.
    #expect(Set(blocks) == [mark.block] && kept.text == "kept")
    arena.reset()
  }

  @Test func wildcardsNeverBacktrack() throws {
    var impatient = CompileOptions()
    impatient.limits.regexSteps = 100_000
    let text = QueryValue.string(String(repeating: "a", count: 100_000))
    #expect(try !Condition(format: "s LIKE '*a*a*a*a*a*b'").matcher().matches(["s": text]))
    #expect(
      errorCode {
        try Field("s").isLike("*" + String(repeating: "a?", count: 1000) + "b*").matcher(options: impatient).matches([
          "s": text
        ])
      } == "regex-limit")
    #expect(try !Field("s").hasSubstring(String(repeating: "a", count: 20_000) + "ba").matcher().matches(["s": text]))
  }

  /// The second stays under the limit at each place, and the third never backtracks.
  @Test(arguments: [("(a+)+$", 40, 1), ("(a+)+$", 12, 5000), ("(?=[a!]*+b)", 1, 100_000)])
  func aRegularExpressionThatStallsIsAnErrorAndNeverANoMatch(pattern: String, run: Int, runs: Int) throws {
    let text = String(repeating: String(repeating: "a", count: run) + "!", count: runs)
    for engine in BuiltInEngine.all {
      let matcher = try Field("s").matches(regex: pattern).matcher(options: engine.options)
      #expect(errorCode { try matcher.matches(["s": .string(text)]) } == "regex-limit", "\(engine)")
    }
  }

  @Test(arguments: BuiltInEngine.all) func anOrdinaryRegularExpressionReadsALongString(engine: BuiltInEngine) throws {
    let text = QueryValue.string(String(repeating: "lorem ipsum ", count: 20_000) + "dragon")
    for pattern in ["drag(on|ee)$", #"^(\w+ )+dragon"#, "(?i)[dw]ragon"] {
      #expect(
        try Field("s").matches(regex: pattern).matcher(options: engine.options).matches(["s": text]), "\(pattern)")
    }
  }

  @Test func oneMatcherServesManyTasks() async throws {
    let condition = try Condition(format: "name MATCHES[c] 's.*[nh]' AND ANY history.health > 1 OR wins IN {4, 200}")
    let (dynamic, typed) = (try condition.matcher(), try condition.matcher(for: Player.self))
    let expected = try League.ids(condition).count
    try await withThrowingTaskGroup { tasks in
      for _ in 0..<8 {
        tasks.addTask {
          let objects = try League.players().map { try QueryObject($0) }
          return [
            try League.players().filter(typed).count, try objects.filter(dynamic).count,
            try objects.count { try dynamic.matches(json: $0.json) },
          ]
        }
      }
      for try await counts in tasks { #expect(counts == [expected, expected, expected]) }
    }
  }
}
