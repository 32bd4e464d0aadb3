import WhereforeCore

/// A ``ValueTest`` with its constants folded and laid out in the program's arena: the `> 1000` of `score > 1000`.
enum CompiledTest {
  /// The key is there, even with null: `{"$exists":true}`.
  case exists
  /// Equal to one constant, with no options: `level == 3`.
  case equals(Cell)
  /// On one side of a bound: `score > 1000`.
  case ordered(Inequality, Cell, TextOptions)
  /// Starts with these bytes, with no options: `name BEGINSWITH 'Se'`.
  case prefix(Bytes)
  /// Equal to a value in a table: `name IN {'Ann', 'Bo'}`.
  case oneOf(CellTable, TextOptions)
  /// Equal to one of two to four integers, repeated to make four: `level IN {3, 5, 8}`. Unlike a table, it needs no
  /// branch.
  case amongFew(Int64, Int64, Int64, Int64)
  /// Matches any of the patterns: `name LIKE 'S*n'`.
  case text(UnsafeBufferPointer<Wildcard>, TextOptions)
  /// Matches a regular expression that needs an engine: `name MATCHES '(Se)+an'`.
  case regex(Unmanaged<RegexSearch>, TextOptions)
  /// Has an element or a substring: `skills CONTAINS 'flying'`.
  case contains(Cell, TextOptions)
  /// Has an element that is not in a table: the opposite of `{"$containedBy":[1,2]}`.
  case hasElementOutside(CellTable)
  /// A point near a centre: `distance(location, geo(37.77, -122.42)) <= km(500)`.
  case inCircle(SphericalCircle)
  /// A point between two corners: `$within` with a `$box`.
  case inBox(southwest: Coordinate, northeast: Coordinate)
  /// A point inside a ring: `$geoWithin` with a `$polygon`.
  case inPolygon(UnsafeBufferPointer<Coordinate>)
  /// A polygon around a point: `$geoIntersects`.
  case encloses(Coordinate)
  /// A pointer to one of a sub-query's objects: `team IN query('Team', wins > 3)`.
  case inSubquery(CellTable, Unmanaged<IncludedSubquery>)
  /// An ACL that lets one of these readers read, such as `*` or `role:Admin`.
  case grantsRead(UnsafeBufferPointer<Bytes>)
  /// Passes a missing value, and fails the run on any other, such as the `_rperm` of a database dump.
  case hasNoDumpedACL
  /// A test against dates, and the one for a row of plain JSON, whose ISO text is a date too.
  case readingDates(UnsafePointer<CompiledTest>, inPlainRow: UnsafePointer<CompiledTest>)
}

extension CompiledTest {
  /// Some text, not empty, that a string must have somewhere once it is folded, or else it fails.
  var requiredText: Bytes? {
    switch self {
    case .contains(.string(let needle), _): needle.isEmpty ? nil : needle
    case .text(let patterns, _): patterns.only?.longestLiteral
    default: nil
    }
  }

  /// The answer for the most common tests, on a value of the type that they expect. Nil for all else.
  @inline(__always) func quickAnswer(for value: Cell) -> Bool? {
    switch self {
    case .equals(.bool(let constant)): if case .bool(let truth) = value { return truth == constant }
    case .equals(.integer(let constant)): if case .integer(let number) = value { return number == constant }
    case .equals(.string(let constant)): if case .string(let text) = value { return text.equals(constant) }
    case .ordered(let inequality, let bound, _):
      if case .integer(let number) = value, case .integer(let limit) = bound {
        return inequality.admits(isLess: number < limit, isGreater: number > limit)
      }
      if case .double = value { return value.order(against: bound).map { inequality.admits($0) } ?? false }
    case .prefix(let prefix): if case .string(let text) = value { return text.hasPrefix(prefix) }
    case .contains(.string, _): if case .string(let text) = value, text.isEmpty { return false }
    case .amongFew(let a, let b, let c, let d):
      guard case .integer(let number) = value else { break }
      func difference(_ other: Int64) -> UInt64 { UInt64(bitPattern: number ^ other) }
      // The least difference is zero if any of the four is equal.
      return min(min(difference(a), difference(b)), min(difference(c), difference(d))) == 0
    default: break
    }
    return nil
  }
}

/// What one thread needs to run tests, such as room for the folded text of `name ==[c] 'sean'`.
///
/// A fault is kept here and not thrown, which spares the hot path a branch after every call.
struct Scratch: ~Copyable {
  var arena: Arena
  var fault: QueryError?
  var regexState: AnyObject?
  /// Whether the row is plain JSON from a file, and no Parse object.
  var isPlainRow = false

  init(startingIn memory: UnsafeMutableRawBufferPointer = .init(start: nil, count: 0)) {
    arena = Arena(startingIn: memory)
  }

  mutating func giveUpOnPattern() -> Bool {
    fail(QueryLimits.patternTooHard)
    return false
  }

  mutating func fail(_ error: @autoclosure () -> QueryError) {
    if fault == nil { fault = error() }
  }

  /// A value that is compared with a date.
  mutating func besideDate(_ value: Cell) -> Cell {
    guard isPlainRow else { return value }
    do { return try value.readingDates(in: &arena) } catch {
      fail(QueryError(.malformedRow, "Text that is compared with a date cannot be read as one. \(error.message)"))
      return .missing
    }
  }
}

extension UnsafePointer<CompiledTest> {
  /// The field test: whether a value that a path found passes, or else an element of it.
  @inline(__always) func passes(field value: Cell, arrival: Arrival, _ scratch: inout Scratch) -> Bool {
    guard arrival == .direct, !value.isArray else { return passesNearArray(value, arrival: arrival, &scratch) }
    return passes(value, &scratch)
  }

  /// The same for a value that was found directly, as a call.
  @inline(never) func passesSlowly(_ value: Cell, _ scratch: inout Scratch) -> Bool {
    passes(field: value, arrival: .direct, &scratch)
  }

  /// Whether one value passes.
  @inline(__always) func passes(_ value: Cell, _ scratch: inout Scratch) -> Bool {
    pointee.quickAnswer(for: value) ?? passesInGeneral(value, &scratch)
  }

  /// The field test for a value that is an array, or that a path found in one.
  @inline(never) private func passesNearArray(_ value: Cell, arrival: Arrival, _ scratch: inout Scratch) -> Bool {
    switch (pointee, value) {
    case (.readingDates(let test, let plain), _):
      return (scratch.isPlainRow ? plain : test).passes(field: scratch.besideDate(value), arrival: arrival, &scratch)
    case (.contains, .array), (.hasElementOutside, .array): return passesInGeneral(value, &scratch)
    case (.contains(let needle, let options), _) where arrival == .throughArray:
      return value.is(needle, options, &scratch)
    case (.hasElementOutside(let allowed), _):
      return arrival == .throughArray && !value.isMissing && !value.isIn(allowed, [], &scratch)
    case (_, .array(let elements)) where arrival != .byIndex:
      for element in elements where passes(element, &scratch) { return true }
      return passes(value, &scratch)
    default: return passes(value, &scratch)
    }
  }

  private func passesInGeneral(_ value: Cell, _ scratch: inout Scratch) -> Bool {
    switch (pointee, value) {
    case (.exists, _): return !value.isMissing
    case (.equals(let constant), _): return value.equals(constant)
    case (.ordered(let inequality, let bound, let options), _):
      return options.fold(value, in: &scratch.arena).order(against: bound).map { inequality.admits($0) } ?? false
    case (.oneOf(let table, let options), _): return value.isIn(table, options, &scratch)
    case (.amongFew, .double): return value.wholeNumber.flatMap { pointee.quickAnswer(for: .integer($0)) } ?? false
    case (.readingDates(let test, let plain), _):
      return (scratch.isPlainRow ? plain : test).passes(scratch.besideDate(value), &scratch)
    case (.grantsRead(let readers), _): return value.grantsRead(toOneOf: readers)
    case (.hasNoDumpedACL, _):
      if !value.isMissing { scratch.fail(DumpedACL.fault) }
      return value.isMissing
    case (.inSubquery(let table, let subquery), _):
      return table.contains(value) || subquery.takeUnretainedValue().selects(value, &scratch)

    case (.text(let patterns, let options), .string(let text)):
      let folded = options.foldIfNeeded(text, in: &scratch.arena)
      return patterns.contains { $0.matches(text, folded: folded, in: &scratch.arena) ?? scratch.giveUpOnPattern() }
    case (.regex(let search, let options), .string(let text)):
      let folded = options.foldIfNeeded(text, in: &scratch.arena)
      return search.takeUnretainedValue().finds(in: folded, &scratch)
    case (.contains(let needle, let options), .array(let elements)):
      for element in elements where element.is(needle, options, &scratch) { return true }
      return false
    case (.contains(.string(let needle), let options), .string(let text)):
      guard !needle.isEmpty else { return false }
      let folded = options.foldIfNeeded(text, in: &scratch.arena)
      return folded.offset(of: needle) != nil
    case (.hasElementOutside(let allowed), .array(let elements)):
      return elements.contains { !$0.isIn(allowed, [], &scratch) }
    case (.inCircle(let circle), .point(let point)): return circle.contains(point)
    case (.inBox(let southwest, let northeast), .point(let point)):
      return point.isInBox(southwest: southwest, northeast: northeast)
    case (.inPolygon(let ring), .point(let point)): return point.isEnclosed(byPlanarRing: ring)
    case (.encloses(let point), .polygon(let ring)):
      return point.isEnclosed(bySphericalRing: .init(rebasing: ring.openRing))

    // A value of another type fails.
    case (.text, _), (.regex, _), (.contains, _), (.hasElementOutside, _): return false
    case (.inCircle, _), (.inBox, _), (.inPolygon, _), (.encloses, _): return false
    // So it does with these, whose own types have a quick answer.
    case (.prefix, _), (.amongFew, _): return false
    }
  }
}

extension Cell {
  @inline(__always) fileprivate func `is`(_ constant: Cell, _ options: TextOptions, _ scratch: inout Scratch) -> Bool {
    options.fold(self, in: &scratch.arena).equals(constant)
  }

  @inline(__always) fileprivate func isIn(_ table: CellTable, _ options: TextOptions, _ scratch: inout Scratch) -> Bool
  {
    table.contains(options.fold(self, in: &scratch.arena))
  }
}

extension TextOptions {
  /// With no options, this gives the text itself and not a copy.
  @inline(__always) func foldIfNeeded(_ text: Bytes, in arena: inout Arena) -> Bytes {
    isEmpty ? text : fold(text, in: &arena)
  }
}
