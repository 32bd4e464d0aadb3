import WhereforeCore

/// Finds the entries of one signature that an object may match.
final class SignatureReader: @unchecked Sendable {
  /// A path, laid out in the arena.
  private struct Source {
    let key: RowKey
    let steps: UnsafeBufferPointer<PathStep>

    init(_ path: FieldPath, in arena: inout Arena) {
      key = RowKey(path.keys.first.map(Input.key) ?? .row, in: &arena)
      steps = PathStep.steps(path.keys.dropFirst().map(PathKey.init), in: &arena)
    }
  }

  /// A value that a field test would try.
  private struct Found {
    let value: Cell
    /// Whether it came from an array, where CONTAINS compares whole values.
    let isElement: Bool
  }

  /// Past this many stretches between an array's least and greatest value, every entry is tried.
  private static let mostStretches: UInt64 = 1024

  let signature: Signature
  /// One for each facet, and then one for the side.
  private let sources: UnsafeBufferPointer<Source>
  private let arena: Arena

  init(_ signature: Signature) {
    let paths = signature.facets.map(\.path) + (signature.side.map { [$0.path] } ?? [])
    var arena = Arena.fitting { _ = $0.map(paths, Source.init) }
    self.signature = signature
    self.sources = arena.map(paths, Source.init)
    self.arena = arena
  }

  /// Adds at least the screens among `entries` that the object passes.
  func collect(_ entries: SortedEntries, for object: Cell, into found: inout [UInt32], _ scratch: inout Scratch) {
    scratch.arena.reset()
    // Past this, trying every entry is quicker than looking them up.
    let mostKeys = 32 + 8 * entries.count
    guard let hashes = hashes(of: object, atMost: mostKeys, &scratch) else { return entries.collectAll(into: &found) }
    guard !hashes.isEmpty else { return }
    var highest: UInt32? = .max
    if let side = signature.side {
      guard let values = values(at: sources[sources.count - 1], in: object, &scratch) else {
        return entries.collectAll(into: &found)
      }
      highest = Self.extent(of: values, on: side.scale, in: &scratch.arena).map {
        side.mark(at: side.isUpper ? $0.lowerBound : $0.upperBound)
      }
    }
    guard let highest else { return }
    for hash in hashes { entries.collect(key: UInt32(truncatingIfNeeded: hash), upTo: highest, into: &found) }
  }

  /// A hash for each way to take one token from every facet. Nil if there are too many, or they cannot be known.
  private func hashes(of object: Cell, atMost limit: Int, _ scratch: inout Scratch) -> UnsafeBufferPointer<Token>? {
    var hashes = UnsafeBufferPointer(start: scratch.arena.store(one: Token.seed), count: 1)
    for index in signature.facets.indices where !hashes.isEmpty {
      guard let values = values(at: sources[index], in: object, &scratch),
        let tokens = Self.tokens(of: values, as: signature.facets[index].reading, in: &scratch.arena),
        tokens.count <= limit / hashes.count
      else { return nil }
      var longer = ArenaList<Token>(capacity: hashes.count * tokens.count, in: &scratch.arena)
      for hash in hashes {
        for token in tokens { longer.append(hash.mixed(with: token), in: &scratch.arena) }
      }
      hashes = longer.elements
    }
    return hashes
  }

  /// The values at a path, with arrays opened. Nil if they are in other objects or cannot be read.
  private func values(at source: Source, in object: Cell, _ scratch: inout Scratch) -> UnsafeBufferPointer<Found>? {
    let start = source.key.value(in: object, &scratch)
    guard scratch.fault.take() == nil, start.relationClass == nil else { return nil }
    var values = ArenaList<Found>(capacity: 1, in: &scratch.arena)
    func add(_ value: Cell, isElement: Bool) {
      values.append(Found(value: value, isElement: isElement), in: &scratch.arena)
      if scratch.isPlainRow, case .string = value, case .date(let date) = scratch.besideDate(value) {
        values.append(Found(value: .date(date), isElement: isElement), in: &scratch.arena)
      }
    }
    var leavesObject = false
    let follow: Cell.Follow = { _, _, _ in
      leavesObject = true
      return nil
    }
    _ = start.reaches(source.steps[...], follow: follow) { value, arrival in
      add(value, isElement: arrival == .throughArray)
      if case .array(let elements) = value { for element in elements { add(element, isElement: true) } }
      return false
    }
    return scratch.fault.take() == nil && !leavesObject ? values.elements : nil
  }

  /// Nil if there are too many.
  private static func tokens(of values: UnsafeBufferPointer<Found>, as reading: Facet.Reading, in arena: inout Arena)
    -> UnsafeBufferPointer<Token>?
  {
    var tokens = ArenaList<Token>()
    switch reading {
    case .stretch(let scale, let droppedBits):
      // One element of an array may pass the lower bound and another the upper, so all between them counts.
      guard let extent = extent(of: values, on: scale, in: &arena) else { break }
      let stretches = (extent.lowerBound >> droppedBits)...(extent.upperBound >> droppedBits)
      guard stretches.upperBound - stretches.lowerBound < mostStretches else { return nil }
      for stretch in stretches { tokens.append(stretch, in: &arena) }
    case .readers:
      if let acl = values.first?.value { addReaders(of: acl, to: &tokens, in: &arena) }
    case .value, .square, .prefix, .run, .elementOrRun:
      for found in values { addTokens(of: found, as: reading, to: &tokens, in: &arena) }
    }
    return tokens.elements.withoutRepeats
  }

  private static func addTokens(
    of found: Found, as reading: Facet.Reading, to tokens: inout ArenaList<Token>, in arena: inout Arena
  ) {
    switch (reading, found.value) {
    case (_, .array), (_, .object): break
    case (.value(let options), let value): tokens.append(Token(value: value, options, in: &arena), in: &arena)
    case (.square(let grid), .point(let point)): tokens.append(grid.square(of: point), in: &arena)
    case (.prefix(let length, let options), .string(let text)):
      let folded = options.foldIfNeeded(text, in: &arena)
      if folded.count >= length { tokens.append(Token(text: folded.part(0..<length)), in: &arena) }
    case (.elementOrRun(_, let options), .string(let text)) where found.isElement:
      tokens.append(Token(text: options.foldIfNeeded(text, in: &arena)), in: &arena)
    case (.run(let length, let options), .string(let text)),
      (.elementOrRun(let length, let options), .string(let text)):
      let folded = options.foldIfNeeded(text, in: &arena)
      for start in stride(from: 0, through: folded.count - length, by: 1) {
        tokens.append(Token(text: folded.part(start..<start + length)), in: &arena)
      }
    default: break
    }
  }

  /// Every entry counts, even one that only lets write. The program then reads the ACL exactly.
  private static func addReaders(of acl: Cell, to tokens: inout ArenaList<Token>, in arena: inout Arena) {
    guard case .object(let entries) = acl else { return tokens.append(Token(text: Bytes(literal: "*")), in: &arena) }
    for entry in entries {
      tokens.append(Token(text: entry.key), in: &arena)
      if entry.key.hasPrefix(Bytes(literal: "role:")) { tokens.append(.anyRole, in: &arena) }
    }
  }

  /// From the least value to the greatest. Nil if none is on the scale.
  private static func extent(of values: UnsafeBufferPointer<Found>, on scale: Scale, in arena: inout Arena)
    -> ClosedRange<UInt64>?
  {
    var extent: ClosedRange<UInt64>?
    for found in values {
      guard let position = scale.position(of: found.value, in: &arena) else { continue }
      extent = min(extent?.lowerBound ?? position, position)...max(extent?.upperBound ?? position, position)
    }
    return extent
  }
}

extension UnsafeBufferPointer<Token> {
  /// The repeats of several facets would multiply, and each would collect the same entries again.
  fileprivate var withoutRepeats: Self {
    guard count > 1 else { return self }
    var tokens = UnsafeMutableBufferPointer(mutating: self)
    let isShort = count <= 64
    if !isShort { tokens.sort() }
    var kept = 1
    for token in tokens.dropFirst() {
      let isRepeat = isShort ? tokens[..<kept].contains(token) : tokens[kept - 1] == token
      guard !isRepeat else { continue }
      tokens[kept] = token
      kept += 1
    }
    return Self(rebasing: self[..<kept])
  }
}
