import WhereforeCore

/// A type of BSON that a query and its results have as text, in a plain collection.
///
///     Identifier.objectId.value(spelled: "65a1f0c2e4b0a1b2c3d4e5f1")  // .objectId("65a1…")
///     Identifier.uuid.mayPass(nameBeginsWithSe)                       // false, since `S` is no digit
enum Identifier: CaseIterable {
  case objectId, uuid

  private static let digits = Array("0123456789abcdef".utf8)

  /// Its name to `$type`. A UUID shares that with other bytes.
  var bsonType: MongoValue { self == .objectId ? "objectId" : "binData" }

  /// The first and the last text. The values are in the order of their texts.
  private var least: [UInt8] {
    Array((self == .objectId ? "000000000000000000000000" : "00000000-0000-0000-0000-000000000000").utf8)
  }

  private var greatest: [UInt8] { least.map { $0 == "0" ? UInt8(ascii: "f") : $0 } }

  /// The least and the greatest value.
  var range: [MongoValue] { [least, greatest].compactMap(value(spelled:)) }

  /// The value that has this text. A UUID is read in lower case, but Foundation writes it in upper.
  func value(spelled text: String) -> MongoValue? {
    guard text.utf8.count == (self == .objectId ? 24 : 36) else { return nil }
    switch self {
    case .objectId: return text.utf8.allSatisfy(Self.digits.contains) ? .objectId(text) : nil
    case .uuid: return [UInt8](uuid: text).map { .binary($0, subtype: 4) }
    }
  }

  /// Whether the text of some value could pass a pattern, a bound or a test for a substring.
  func mayPass(_ test: ValueTest) -> Bool {
    switch test {
    case .text(let pattern): mayFit(pattern)
    case .regex(let regex): regex.wildcards?.contains(where: mayFit) ?? regex.outline.map(mayFit) ?? true
    case .contains(let needle, let options, _): ValueTest.substring(needle, options).map(mayPass) ?? false
    case .ordered: [least, greatest].contains(where: passesBound(of: test))
    default: false
    }
  }

  /// The least and the greatest value that pass a test which some may pass. Nil unless those between them all do.
  func range(passing test: ValueTest) -> [MongoValue]? {
    if case .ordered = test {
      let passes = passesBound(of: test)
      let first = passes(least) ? least : farthest(from: greatest, by: Self.digits, thatPasses: passes)
      let last = passes(greatest) ? greatest : farthest(from: least, by: Self.digits.reversed(), thatPasses: passes)
      return [first, last].compactMap(value(spelled:))
    }
    if case .regex(let regex) = test { return regex.wildcards?.only.flatMap { range(passing: .text($0)) } }
    guard case .text(let pattern) = test, case .literal(let start) = pattern.folded.pieces.first,
      pattern.folded.pieces.dropFirst().allSatisfy({ $0 == .anyRun })
    else { return nil }
    let prefix = Array(start.text.utf8)
    return [least, greatest].compactMap { value(spelled: prefix + $0.dropFirst(prefix.count)) }
  }

  private func value(spelled text: [UInt8]) -> MongoValue? { value(spelled: String(decoding: text, as: UTF8.self)) }

  private func mayFit(_ pattern: TextPattern) -> Bool {
    let length = least.count
    // Where in the text the pieces so far can end.
    var ends = [0]
    for piece in pattern.folded.pieces {
      guard let earliest = ends.first else { return false }
      switch piece {
      case .anyRun: ends = Array(earliest...length)
      case .anyScalar: ends = ends.filter { $0 < length }.map { $0 + 1 }
      case .literal(let literal):
        let bytes = Array(literal.text.utf8)
        ends = ends.filter { fits(bytes, at: $0) }.map { $0 + bytes.count }
      }
    }
    return ends.last == length
  }

  /// Whether a value's text can have these bytes at a position.
  private func fits(_ bytes: [UInt8], at position: Int) -> Bool {
    let places = least.dropFirst(position)
    return bytes.count <= places.count
      && zip(bytes, places).allSatisfy { $1 == "-" ? $0 == "-" : Self.digits.contains($0) }
  }

  private func passesBound(of test: ValueTest) -> ([UInt8]) -> Bool {
    guard case .ordered(let inequality, .string(let text), let options) = test else { return { _ in false } }
    // A bound that spells a UUID means it in either case.
    let bound = Array((value(spelled: text) == nil ? options.fold(text) : text.lowercased()).utf8)
    return {
      inequality.admits(isLess: $0.lexicographicallyPrecedes(bound), isGreater: bound.lexicographicallyPrecedes($0))
    }
  }

  /// From a text that passes, changes each digit in turn to the first of `digits` with which it still does.
  private func farthest(from start: [UInt8], by digits: [UInt8], thatPasses passes: ([UInt8]) -> Bool) -> [UInt8] {
    var text = start
    for position in text.indices where text[position] != "-" {
      for digit in digits {
        text[position] = digit
        if passes(text) { break }
      }
    }
    return text
  }
}
