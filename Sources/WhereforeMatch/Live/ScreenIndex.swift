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
  }

  private struct Shelf {
    let reader: SignatureReader
    var entries = SortedEntries()

    /// Gives the reader, which all the subscriptions on this shelf share.
    mutating func insert(_ filing: Filing, number: Int) -> SignatureReader {
      for key in filing.keys {
        entries.insert(.init(key: key, mark: filing.mark, subscription: UInt32(clamping: number)))
      }
      return reader
    }
  }

  private struct Subscription {
    let program: DetachedProgram
    /// Its entries, so that they can be removed.
    let places: [(reader: SignatureReader, key: UInt32, mark: UInt32)]
  }

  private let limits: QueryLimits
  private let readsPlainJSON: Bool
  private var classes: [ExactString: [Signature: Shelf]] = [:]
  private var subscriptions: [Subscription?] = []
  private var freeNumbers: [Int] = []

  package init(limits: QueryLimits, readsPlainJSON: Bool = false) {
    self.limits = limits
    self.readsPlainJSON = readsPlainJSON
  }

  /// Gives the screen's number: one that was freed, or else the next from 0.
  package mutating func insert(_ screen: Screen, executor: Executor) throws -> Int {
    let program = try DetachedProgram(screen, executor: executor)
    let number = freeNumbers.popLast() ?? subscriptions.count
    if number == subscriptions.count { subscriptions.append(nil) }
    let filings = Filing.all(for: screen)
    var places: [(reader: SignatureReader, key: UInt32, mark: UInt32)] = []
    places.reserveCapacity(filings.reduce(0) { $0 + $1.keys.count })
    for filing in filings {
      let signature = filing.signature
      let reader = classes[signature.className, default: [:]][signature, default: Shelf(reader: .init(signature))]
        .insert(filing, number: number)
      places += filing.keys.lazy.map { (reader, $0, filing.mark) }
    }
    subscriptions[number] = Subscription(program: program, places: places)
    return number
  }

  package mutating func remove(_ number: Int) {
    guard let subscription = subscriptions[number].take() else { return }
    freeNumbers.append(number)
    for (reader, key, mark) in subscription.places {
      let signature = reader.signature
      let entry = SortedEntries.Entry(key: key, mark: mark, subscription: UInt32(clamping: number))
      classes[signature.className]?[signature]?.entries.remove(entry)
      guard classes[signature.className]?[signature]?.entries.count == 0 else { continue }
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
    guard let shelves = classes[ExactString(className)] else { return nil }
    return try Arena.withTemporary { arena throws(QueryError) in
      let row = try Cell(.object(object), levels: limits.rowNesting, in: &arena).asRow
      return withUnsafeTemporaryAllocation(byteCount: 1024, alignment: 8) { stack in
        var evaluator = Evaluator(limits: limits, startingIn: stack)
        evaluator.scratch.isPlainRow = readsPlainJSON && object.isPlainJSON
        var candidates: [UInt32] = []
        for shelf in shelves.values {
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
      guard !isRepeat, let program = subscriptions[number]?.program else { continue }
      do {
        guard try program.passes(row, on: &evaluator) else { continue }
        verdicts.append((number, program.isExact ? .matches : .undecided(nil)))
      } catch {
        verdicts.append((number, .undecided(error)))
      }
    }
    return verdicts
  }
}
