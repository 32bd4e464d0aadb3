import WhereforeCore

/// Many screens, each known by a number, filed so that an object is tried on only the few that it may pass.
///
///     let number = try index.insert(Screen(query, catalog: nil), executor: executor)
///     try index.verdicts(for: player, className: "Player")  // [(number, .matches)]
package struct ScreenIndex: Sendable {
  /// What is known of a query whose screen has not ruled an object out.
  package enum Verdict: Sendable {
    case matches
    /// Only the whole query can tell, since the screen is not exact or has met this fault.
    case undecided(QueryError?)

    package var isSettled: Bool { if case .matches = self { true } else { false } }
  }

  /// The entries of one signature.
  private struct Shelf {
    let reader: SignatureReader
    var entries = SortedEntries()
  }

  private let limits: QueryLimits
  private let readsPlainJSON: Bool
  private var screens = Slots<FiledScreen>()
  private var shelves = Slots<Shelf>()
  /// The numbers of each class's shelves.
  private var classes: [ExactString: [Signature: Int]] = [:]

  package init(limits: QueryLimits, readsPlainJSON: Bool = false) {
    self.limits = limits
    self.readsPlainJSON = readsPlainJSON
  }

  /// Gives the screen's number: one that was freed, or else the next from 0.
  package mutating func insert(_ screen: Screen, executor: Executor) throws -> Int {
    let program = try FiledScreen.Compiled(screen, executor: executor)
    let number = UInt32(clamping: screens.nextNumber)
    var places: [FiledScreen.Place] = []
    for filing in Filing.all(for: screen) {
      let shelf = shelf(for: filing.signature)
      for key in filing.keys {
        shelves[shelf]?.entries.insert(.init(key: key, mark: filing.mark, screen: number))
        places.append(.init(shelf: UInt32(clamping: shelf), key: key, mark: filing.mark))
      }
    }
    return screens.insert(FiledScreen(program, isExact: screen.isExact, places: places))
  }

  private mutating func shelf(for signature: Signature) -> Int {
    if let known = classes[signature.className]?[signature] { return known }
    let number = shelves.insert(Shelf(reader: SignatureReader(signature)))
    classes[signature.className, default: [:]][signature] = number
    return number
  }

  package mutating func remove(_ number: Int) {
    for place in screens.remove(number)?.places ?? [] {
      let shelf = Int(clamping: place.shelf)
      shelves[shelf]?.entries.remove(.init(key: place.key, mark: place.mark, screen: UInt32(clamping: number)))
      guard shelves[shelf]?.entries.count == 0, let signature = shelves.remove(shelf)?.reader.signature else {
        continue
      }
      classes[signature.className]?[signature] = nil
      if classes[signature.className]?.isEmpty == true { classes[signature.className] = nil }
    }
  }

  package func hasScreens(for className: String) -> Bool { classes[ExactString(className)] != nil }

  /// The screens that an object does not fail, in the order of their numbers. It throws only for a bad object.
  package func verdicts(for object: QueryObject, className: String) throws(QueryError) -> [(Int, Verdict)] {
    try withCandidates(for: object, className: className, verdicts(among:for:on:)) ?? []
  }

  /// Hands on the numbers of the screens that an object must be tried on, in order. Nil if the class has no screens.
  func withCandidates<Value>(
    for object: QueryObject, className: String, _ body: ([UInt32], Cell, inout Evaluator) -> Value
  ) throws(QueryError) -> Value? {
    guard let signatures = classes[ExactString(className)] else { return nil }
    return try Arena.withTemporary { arena throws(QueryError) in
      let row = try Cell(.object(object), levels: limits.rowNesting, in: &arena).asRow
      return withUnsafeTemporaryAllocation(byteCount: 1024, alignment: 8) { stack in
        var evaluator = Evaluator(limits: limits, startingIn: stack)
        evaluator.scratch.isPlainRow = readsPlainJSON && object.isPlainJSON
        var candidates: [UInt32] = []
        for number in signatures.values {
          guard let shelf = shelves[number] else { continue }
          shelf.reader.collect(shelf.entries, for: row, into: &candidates, &evaluator.scratch)
        }
        candidates.sort()
        return body(candidates, row, &evaluator)
      }
    }
  }

  private func verdicts(among candidates: [UInt32], for row: Cell, on evaluator: inout Evaluator) -> [(Int, Verdict)] {
    var verdicts: [(Int, Verdict)] = []
    for (position, candidate) in candidates.enumerated() {
      let number = Int(clamping: candidate)
      let isRepeat = position > 0 && candidates[position - 1] == candidate
      guard !isRepeat, let verdict = screens[number]?.verdict(for: row, on: &evaluator) else { continue }
      verdicts.append((number, verdict))
    }
    return verdicts
  }
}
