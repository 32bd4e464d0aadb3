import WhereforeCore

// Paths, and the graph in which they find other objects.
extension ProgramBuilder {
  var graph: ObjectGraph {
    let graph = storage.graphs[access] ?? ObjectGraph(access: access, executor: executor)
    storage.graphs[access] = graph
    return graph
  }

  func route(_ keys: [PathKey]) -> Unmanaged<Route> {
    isDetached ? .passUnretained(.closed) : storage.retain(Route(keys, from: className, in: graph, at: origin))
  }

  func path(_ keys: ArraySlice<PathKey>, route: Unmanaged<Route>) -> Path {
    if !isDetached { graph.wantedKeys?.formUnion(keys.map(\.name)) }
    return Path(steps: PathStep.steps(keys, in: &storage.arena), route: route)
  }

  /// The value that a path starts from, and the keys that lead on from it.
  mutating func split(_ path: ResolvedPath, for test: ValueTest? = nil) throws -> (start: CompiledOperand, rest: Path) {
    let keys = path.pathKeys(for: test)
    let route = route(keys)
    if let level = path.element { return (.element(level: level), self.path(keys[...], route: route)) }
    var rest = self.path(keys.dropFirst(), route: route)
    guard let key = path.keys.first else { return (.input(slot: slot(.row)), rest) }
    for step in executor.catalog?.steps(along: path.path, from: className).dropFirst() ?? [] {
      declaredClasses.append((step.className, graph))
    }
    if keys.count > 1, path.column?.isRelation != true {
      let slot = slot(.key(key))
      rest.noted = (slot, storage.arena.store(storage.nestedKeys.keys(keys.dropFirst().map(\.name), below: slot)))
    }
    switch path.column {
    case .relation(let target):
      // The join rows are read now, so that a missing source is told at once.
      _ = try route.takeUnretainedValue().members(in: target, owner: "")
      return (.relation(idSlot: slot(.key("objectId")), memberClass: storage.arena.store(text: target), route), rest)
    case nil:
      return (.untypedKey(UntypedKey(slot: slot(.key(key)), idSlot: slot(.key("objectId")), route: route)), rest)
    default: return (.input(slot: slot(.key(key))), rest)
    }
  }
}

extension ValueTest {
  /// The same test with its ISO strings read as dates, for a path such as `team.createdAt`. Nil if it has none.
  func readingDates(at path: ResolvedPath) -> ValueTest? {
    guard path.keys.last?.isTimestampKey == true else { return nil }
    if case .ordered(let inequality, let bound, _) = self {
      return bound.dateInText.map { .ordered(inequality, $0, []) }
    }
    guard case .oneOf(let values, _) = self else { return nil }
    let dates = values.compactMap(\.dateInText)
    return dates.isEmpty ? nil : .oneOf(dates, [])
  }
}

extension QueryValue {
  /// The date that a string spells.
  var dateInText: QueryValue? { string.flatMap(Timestamp.init(iso8601:)).map(QueryValue.date) }
}
