import WhereforeCore

// Compiles tests of values. Sub-queries and Relations are read here, and become tables.
extension ProgramBuilder {
  func compile(_ test: ValueTest) throws -> CompiledTest {
    guard executor.readsPlainJSON, test.constantTypes.contains(.date) else { return try compile(asWritten: test) }
    noteDates()
    let written = store(try compile(asWritten: test))
    guard case .oneOf(let values, let options) = test else { return .readingDates(written, inPlainRow: written) }
    // Text in the list must still match once the row's text has become a date.
    return .readingDates(written, inPlainRow: store(compile(among: values + values.compactMap(\.dateInText), options)))
  }

  /// Has the program tell plain rows from Parse objects, since it may compare their text with a date.
  func noteDates() {
    if executor.readsPlainJSON { storage.plainnessSlot = slot(.key("objectId")) }
  }

  private func compile(asWritten test: ValueTest) throws -> CompiledTest {
    switch test {
    case .exists: return .exists
    case .oneOf(let values, let options): return compile(among: values, options)
    case .ordered(let inequality, let bound, let options):
      return .ordered(inequality, cell(options.fold(bound)), options)
    case .text(let pattern): return compile([pattern])
    case .regex(let pattern):
      // Not with `??`: Swift 6.3 loses a typed error that is thrown on its right side here.
      if let wildcards = pattern.wildcards { return compile(wildcards) }
      return .regex(try search(for: pattern), pattern.dropsDiacritics ? .diacriticInsensitive : [])
    case .contains(let needle, let options, _): return .contains(cell(options.fold(needle)), options)
    case .hasElementOutside(let allowed): return .hasElementOutside(table(allowed))
    case .within(let region, _): return compile(within: region)
    case .encloses(let point): return .encloses(point)
    case .grantsRead(let readers): return .grantsRead(storage.arena.map(readers) { $1.store(text: $0.text) })
    case .inSubquery(let subquery) where subquery.value == nil && !subquery.query.shape.page.isPartial:
      let included = try IncludedSubquery(subquery.query, in: graph, at: origin)
      return .inSubquery(table(executor.hasSource ? try values(of: subquery) : []), storage.retain(included))
    case .inSubquery(let subquery): return .oneOf(table(try values(of: subquery)), [])
    case .related(let owner, let key): return .oneOf(table(try members(of: owner, key: key)), [])
    case .search:
      throw QueryError(
        .unsupportedClause, "Only Parse Server can run a text search, since it needs the server's index.", at: origin)
    }
  }

  private func compile(among values: [QueryValue], _ options: TextOptions) -> CompiledTest {
    if let value = values.only, options.isEmpty { return .equals(cell(value)) }
    if (1...4).contains(values.count) {
      let integers = values.compactMap(\.integer)
      func repeating(_ index: Int) -> Int64 { integers[index % integers.count] }
      if integers.count == values.count { return .amongFew(repeating(0), repeating(1), repeating(2), repeating(3)) }
    }
    return .oneOf(table(values.map(options.fold)), options)
  }

  private func compile(within region: Region) -> CompiledTest {
    switch region {
    case .circle(let center, let radius): .inCircle(SphericalCircle(center: center, radius: radius))
    case .box(let southwest, let northeast): .inBox(southwest: southwest, northeast: northeast)
    case .polygon(let ring): .inPolygon(storage.arena.store(ring))
    }
  }

  private func compile(_ patterns: [TextPattern]) -> CompiledTest {
    if let pattern = patterns.only, pattern.options.isEmpty, let prefix = pattern.prefix {
      return .prefix(storage.arena.store(text: prefix))
    }
    return .text(
      storage.arena.map(patterns) { Wildcard($0, steps: executor.limits.regexSteps, in: &$1) },
      patterns.first?.options ?? [])
  }

  /// The search for a regular expression. With no pattern, each row gives its own.
  func search(for pattern: RegexPattern?) throws(QueryError) -> Unmanaged<RegexSearch> {
    storage.retain(try RegexSearch(pattern, compiler: executor.regexCompiler, at: origin))
  }

  private func values(of subquery: Subquery) throws -> [QueryValue] {
    executor.demands?.note(.everyObject(className: ExactString(subquery.query.className)))
    return subquery.values(from: try executor.values(of: subquery.taken, in: subquery.query, at: origin))
  }

  /// The ids of the members of one object's Relation. An owner that the viewer may not read has none.
  private func members(of owner: ObjectPointer, key: ExactString) throws -> [QueryValue] {
    let join = JoinClass(key: key.text, owner: owner.className)
    executor.demands?.note(.object(owner))
    executor.demands?.note(.members(of: join, memberClass: ExactString(className), owner: ExactString(owner.objectId)))
    let links = try executor.links(of: join, owner: owner.objectId, at: origin)
    let query = ResolvedQuery(getting: owner, access: access)
    // A source that is filled on demand lacks the owner if a server hides it.
    let mayBeHidden = query.visibility != .constant(true) || executor.demands != nil
    if mayBeHidden, try executor.values(of: .path(.objectId), in: query, at: origin).isEmpty { return [] }
    return links.map { .string($0.member) }
  }

  private func cell(_ value: QueryValue) -> Cell { Cell(constant: value, in: &storage.arena) }
  private func cells(_ values: [QueryValue]) -> UnsafeBufferPointer<Cell> {
    storage.arena.map(values, Cell.init(constant:in:))
  }
  private func table(_ values: [QueryValue]) -> CellTable { CellTable(cells(values), in: &storage.arena) }
}
