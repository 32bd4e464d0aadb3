import Wherefore

/// Stops the fuzzer, which saves the input.
public func require(_ holds: Bool, _ message: @autoclosure () -> String) {
  guard !holds else { return }
  fatalError(message())
}

/// The result, or nil after checking that the failure is a well-formed diagnostic.
public func attempt<Value>(_ step: () throws -> Value) -> Value? {
  do { return try step() } catch {
    let diagnostics = (error as? QueryError)?.diagnostics ?? []
    require(diagnostics.contains { $0.severity == .error }, "an error with no diagnostic: \(error)")
    requireHarmless("\(error)")
    return nil
  }
}

/// Nothing in a report may command a terminal.
public func requireHarmless(_ report: String) {
  require(!report.utf8.contains { $0 < 0x20 && $0 != 0x0A }, "a control character in \(report.debugDescription)")
}

private let rows = [
  #"{"objectId":"1","a":1,"b":"Ab","c":[1,"a",[2],{"x":null}],"d":{"x":{"y":2.5}},"p":{"__type":"Pointer","className":"A","objectId":"2"}}"#,
  #"{"objectId":"2","a":"é","b":null,"c":[],"createdAt":"2024-06-01T00:00:00Z","g":{"__type":"GeoPoint","latitude":1,"longitude":2}}"#,
]
private let objects = rows.compactMap { try? QueryObject(json: $0) }
private let catalog = SchemaCatalog([
  "A": [
    "a": .number, "b": .string, "c": .array, "d": .object, "p": .pointer(to: "A"), "g": .geoPoint,
    "r": .relation(to: "A"),
  ]
])

/// What must hold for any query that was read.
public func requireSound(_ query: ObjectQuery) {
  let printed = query.condition.formatString
  require(
    attempt { try Condition(parsing: printed) } == query.condition, "\(printed) does not parse back to an equal tree")
  _ = attempt { try query.cacheKey() }
  var options = CompileOptions(catalog: printed.utf8.count % 2 == 0 ? catalog : nil, now: Timestamp(milliseconds: 0)) {
    _ in
  }
  (options.limits.regexSteps, options.limits.loopSteps) = (10_000, 10_000)

  let source = ["A": objects]
  _ = attempt { try query.run(on: source, as: .anonymous, options: options) }
  if let matcher = attempt({ try query.matcher(on: source, as: .ignoringACLs, options: options) }) {
    require(
      attempt { try rows.map(matcher.matches(json:)) } == attempt { try objects.map { try matcher.matches($0) } },
      "bytes and values differ on \(printed)")
  }
  if let request = attempt({ try query.restRequest(options: options) }) {
    var roomy = QueryLimits()
    (roomy.textBytes, roomy.nesting) = (64 << 20, 200)
    require(
      attempt { try ObjectQuery(restRequest: request.description, limits: roomy) } != nil,
      "the request for \(printed) cannot be read: \(request.parameters)")
  }
  // One target for each input keeps the fuzzer quick.
  let targets = [QueryTarget.parse(.iOSSDK), .sql(.sqlite, layout: .document()), .sql(.postgres), .mongodb()]
  _ = attempt { try query.plan(for: targets[printed.utf8.count / 2 % targets.count], options: options) }
}
