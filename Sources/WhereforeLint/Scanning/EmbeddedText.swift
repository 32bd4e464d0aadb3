import Wherefore

/// The text of a query that stands inside a file, with the place in the file that each of its bytes came from.
///
/// For the literal `"name == \"Kim\""` the text is `name == "Kim"`, and each quote has the place of its backslash.
struct EmbeddedText {
  /// A place in the text where something goes that the file does not show, such as `\(name)`.
  struct Splice {
    let kind: SpliceKind
    /// Whether it is joined to the text with `+`.
    let isJoined: Bool
    /// Where it is in the text.
    var offset: Int
    /// Where it is in the file.
    var place: Int
  }

  private(set) var bytes: [UInt8] = []
  private(set) var places: [Int] = []
  /// Where the text ends in the file.
  var end = 0
  private(set) var splices: [Splice] = []

  init() {}

  /// A part of a file, as it stands.
  init(_ file: [UInt8], range: Range<Int>) {
    bytes = Array(file[range])
    places = Array(range)
    end = range.upperBound
  }

  /// Text that stands for something else in the file, such as a `#keyPath`.
  init(_ text: String, at place: Int) {
    end = place
    append(text.utf8, from: place)
  }

  init(splice kind: SpliceKind, at place: Int, isJoined: Bool = false) {
    end = place
    splices = [Splice(kind: kind, isJoined: isJoined, offset: 0, place: place)]
  }

  /// The places in the file of a range that counts Unicode scalars.
  func places(ofScalars range: Range<Int>) -> Range<Int> {
    let starts = bytes.indices.lazy.filter { !bytes[$0].isContinuation }.map { places[$0] }
    let found = Array(starts.dropFirst(range.lowerBound).prefix(range.count + 1))
    let first = found.first ?? end
    let last = found.count > range.count ? found[range.count] : end
    // The range may go on in a constant that stands anywhere.
    return first..<max(first, last)
  }

  /// The same text, all of it placed where it is used.
  func moved(to place: Int) -> EmbeddedText {
    var moved = self
    moved.places = Array(repeating: place, count: places.count)
    moved.end = place
    for index in splices.indices { moved.splices[index].place = place }
    return moved
  }

  mutating func append(_ other: EmbeddedText) {
    for var splice in other.splices {
      splice.offset += bytes.count
      splices.append(splice)
    }
    bytes += other.bytes
    places += other.places
    end = other.end
  }

  mutating func append(_ added: some Collection<UInt8>, from place: Int) {
    bytes += added
    places += repeatElement(place, count: added.count)
  }

  /// The text as `String(format:)` makes it. `value` gives what stands for a specifier with this last letter.
  func replacingSpecifiers(by value: (_ letter: UInt8, _ place: Int) -> EmbeddedText) -> EmbeddedText? {
    guard splices.isEmpty else { return nil }
    var result = EmbeddedText()
    var index = 0
    while index < bytes.count {
      let last =
        bytes[index] == "%" ? bytes[(index + 1)...].firstIndex { !"0123456789.-+#lhqzt".utf8.contains($0) } : index
      // A specifier that names its argument's position is not followed.
      guard let last, last == index || bytes[last] != "$" else { return nil }
      if last == index || bytes[last] == "%" {
        result.append(CollectionOfOne(bytes[index]), from: places[index])
      } else {
        result.append(value(bytes[last], places[index]))
      }
      index = last + 1
    }
    result.end = end
    return result
  }
}
