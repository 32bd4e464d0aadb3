import Wherefore

/// Carries out a ``FetchPlan``: it scans, and filters, sorts, pages and projects what the server has not.
///
///     let run = try await QueryRun(query, in: fetch)
///     while let objects = try await run.next() { … }
final class QueryRun {
  /// The first page of a scan that may stop early has at least this many objects. Each later one has twice as many.
  private static let smallestPage = 25
  /// A scan that excludes the ids so far can take this many, even if the bound on local work is lower.
  private static let mostExcluded = 10_000

  /// The number of matches, if the query asks for it. It is known once `next` has given nil.
  private(set) var count: Int?

  private let query: ResolvedQuery
  private let fetch: Fetch
  private let plan: FetchPlan
  /// Whether all that the scans give counts against the bound.
  private let isForLocalWork: Bool
  private var stages: ArraySlice<FetchPlan.Stage>
  /// How many matches are still to be skipped, and how many are wanted after those.
  private var toSkip: Int
  private var toGive: Int
  private var ties = Ties()

  /// The matches that wait to be sorted, because the next page may have more that tie with them in the server's order.
  private struct Ties {
    var objects: [QueryObject] = []
    var sortValues: [QueryValue]?
    /// How many objects were downloaded with those values.
    var downloads = 0
  }

  init(_ original: ResolvedQuery, in fetch: Fetch, isForLocalWork: Bool = false) async throws {
    try original.requirePortableCursor()
    var started = original.startingByCondition(on: \.isResumable)
    // The count is of all matches, those before the cursor too.
    let countsApart = original.shape.asksForCount && original.shape.page.start != nil
    if countsApart { started.shape.asksForCount = false }
    let query = try await fetch.simplified(started)
    let plan = FetchPlan(query, catalog: fetch.options.catalog, serverRuns: fetch.serverRuns)
    self.query = query
    self.fetch = fetch
    self.plan = plan
    self.isForLocalWork = isForLocalWork || plan.remainder != nil
    stages = plan.stages[...]
    toSkip = query.shape.page.skip - plan.skippedByServer
    toGive = query.shape.page.limit ?? .max
    try requireSearchOnServer()
    if countsApart { count = try await Self.count(of: original, in: fetch) }
    guard query.shape.asksForCount else { return }
    count = plan.remainder == nil ? try await fetch.pages.count(plan.pushed) : 0
  }

  private static func count(of query: ResolvedQuery, in fetch: Fetch) async throws -> Int? {
    var counting = query
    counting.shape = ResultShape()
    counting.shape.asksForCount = true
    counting.shape.page.limit = 0
    let run = try await QueryRun(counting, in: fetch)
    while try await run.next() != nil {}
    return run.count
  }

  /// The next few results, or nil if there are no more.
  func next() async throws -> [QueryObject]? {
    while toGive > 0 || countsMatches, !stages.isEmpty {
      let matches = try await nextMatches()
      let results = Array(matches.dropFirst(toSkip).prefix(toGive))
      toSkip -= min(toSkip, matches.count)
      if query.shape.page.limit != nil { toGive -= results.count }
      if !results.isEmpty { return try await projected(results) }
    }
    return nil
  }

  private var countsMatches: Bool { query.shape.asksForCount && plan.remainder != nil }

  /// How many more matches make up the page.
  private var needed: Int { toGive > .max - toSkip ? .max : toSkip + toGive }

  /// The matches that one more page lets through, in the query's order.
  private func nextMatches() async throws -> [QueryObject] {
    var stage = stages[stages.startIndex]
    if stage.scan.received == 0 { try await refuseAtOnceIfTooLarge(stage) }
    let isPageWhole = !stage.scan.resumesByKey && stage.scan.received >= needed
    guard !isPageWhole, let page = try await stage.scan.next(pageSize(for: stage), from: fetch.pages) else {
      stages.removeFirst()
      if !stages.isEmpty { stages[stages.startIndex].scan.passOver(objectsOf: stage.scan) }
      defer { ties = Ties() }
      return try await sorted(ties.objects)
    }
    stages[stages.startIndex] = stage
    try fetch.note(download: page.count, isForLocalWork: isForLocalWork)
    let matches = try await filtered(page)
    if countsMatches { count = (count ?? 0) + matches.count }
    return stage.needsSorting ? try await settled(matches, of: page, in: stage.scan) : matches
  }

  private func pageSize(for stage: FetchPlan.Stage) -> Int {
    var size = needed
    if !stage.scan.resumesByKey {
      size = needed - stage.scan.received
    } else if readsEverything(stage) {
      size = .max
    } else if plan.remainder != nil || stage.needsSorting {
      size = max(Self.smallestPage, stage.scan.received, min(needed, .max / 2) * 2)
    }
    // With no allowance left, one more object shows whether the end has come.
    if isForLocalWork { size = min(size, fetch.allowance) }
    return max(1, min(size, fetch.pageSize))
  }

  /// Whether a scan cannot stop before its end.
  private func readsEverything(_ stage: FetchPlan.Stage) -> Bool {
    query.shape.page.limit == nil || countsMatches || stage.sortsEverything
  }

  private func refuseAtOnceIfTooLarge(_ stage: FetchPlan.Stage) async throws {
    guard stage.scan.resumesByKey, readsEverything(stage), isForLocalWork || stage.sortsEverything else { return }
    let allowed = min(fetch.allowance, .max - plan.skippedByServer) + plan.skippedByServer
    guard try await fetch.pages.hasMore(than: allowed, matching: stage.scan.query) else { return }
    throw fetch.tooManyDownloads(toSortBy: isForLocalWork ? nil : query.shape.order.first?.path.path)
  }

  /// The matcher would refuse a text search only once it had an object to test.
  private func requireSearchOnServer() throws(QueryError) {
    for test in plan.remainder?.filter.tests ?? [] where !plan.serverTests.contains(test) {
      guard case .search = test.valueTest else { continue }
      let reasons = fetch.pages.request(for: query.alone(test)).findings.filter { $0.severity == .error }
      if !reasons.isEmpty { throw QueryError(reasons) }
    }
  }

  private func filtered(_ page: [QueryObject]) async throws -> [QueryObject] {
    guard var remainder = plan.remainder else { return page }
    var verdicts: [ResolvedCondition: ResolvedCondition] = [:]
    for test in plan.serverTests {
      var asked = query.alone(test).narrowed(to: .hasId(among: page.compactMap(\.objectId)))
      asked.shape.projection.selected = [.objectId]
      let passing = try await fetch.pages.objects(of: asked, pageSize: fetch.pageSize)
      verdicts[test] = .hasId(among: passing.compactMap(\.objectId))
    }
    remainder.filter = remainder.filter.replacing(verdicts)
    return try await results(of: remainder, among: page)
  }

  /// Adds a page's matches to those that wait, and gives the ones that no later object can come before.
  private func settled(_ matches: [QueryObject], of page: [QueryObject], in scan: Scan) async throws -> [QueryObject] {
    guard let last = try page.last.map(scan.sortValues) else { return [] }
    var ready: [QueryObject] = []
    if last != ties.sortValues {
      ready = ties.objects
      ties = Ties(sortValues: last)
    }
    for match in matches {
      if try scan.sortValues(of: match) == last { ties.objects.append(match) } else { ready.append(match) }
    }
    ties.downloads += try page.count { try scan.sortValues(of: $0) == last }
    let bound = max(fetch.server.configuration.maximumLocalObjects, scan.resumesByKey ? 0 : Self.mostExcluded)
    guard ties.downloads <= bound else {
      throw fetch.tooManyDownloads(toSortBy: query.shape.order.dropFirst(last.count).first?.path.path)
    }
    // Of those that wait, only the first few can be results.
    if ties.objects.count / 2 > needed { ties.objects = Array(try await sorted(ties.objects).prefix(needed)) }
    return try await sorted(ready)
  }

  private func sorted(_ objects: [QueryObject]) async throws -> [QueryObject] {
    var ordering = query.alone(.constant(true))
    ordering.shape.order = query.shape.order
    ordering.shape.page.cursor = query.shape.page.cursor
    return try await results(of: ordering, among: objects)
  }

  private func projected(_ objects: [QueryObject]) async throws -> [QueryObject] {
    guard let projection = plan.localProjection else {
      return objects.map { object in
        var narrowed = object
        for key in plan.helperKeys { narrowed[key.text] = nil }
        return narrowed
      }
    }
    var projecting = query.alone(.constant(true))
    projecting.shape.projection = projection
    return try await results(of: projecting, among: objects, isForLocalWork: false)
  }

  private func results(of step: ResolvedQuery, among objects: [QueryObject], isForLocalWork: Bool = true) async throws
    -> [QueryObject]
  {
    guard !objects.isEmpty else { return [] }
    let rows = ObjectRows([step.className: objects])
    return try await fetch.withOtherObjects(isForLocalWork: isForLocalWork) { executor in
      var results: [QueryObject] = []
      try executor.run(step, in: rows) { results += $0.values.compactMap(\.object) }
      return results
    }
  }
}

extension FetchPlan.Stage {
  /// Whether all of its objects tie in the server's order, so that none can be given before the last has come.
  fileprivate var sortsEverything: Bool { needsSorting && scan.query.shape.order.isEmpty }
}
