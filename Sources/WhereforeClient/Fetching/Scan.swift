import Wherefore

/// The pages of one query that the server runs whole, in the server's order.
///
/// Each page goes on from the last object of the one before, so no object is lost or repeated when others are saved or
/// deleted in between. Only an empty page is the end, since the server's own cap cuts one short with no sign.
struct Scan: Sendable {
  /// The most ids that are remembered, to notice an object that has moved to a later place in the order.
  private static let mostRemembered = 100_000

  /// Its skip goes to the server, and its limit is passed over.
  let query: ResolvedQuery
  /// False for an order that no condition can go on from, such as one by distance. Each page then excludes all the ids
  /// so far.
  let resumesByKey: Bool
  private(set) var received = 0
  private var start = PageStart.first
  private var seen: Set<ExactString> = []
  private var isAtEnd = false

  init(_ query: ResolvedQuery, resumesByKey: Bool) {
    self.query = query
    self.resumesByKey = resumesByKey
  }

  /// Leaves out what the scan before this one gave, since an object can move from one to the other.
  mutating func passOver(objectsOf earlier: Scan) { seen = earlier.seen }

  /// At most `size` more objects, or nil at the end. A page is empty if all of its objects have been given before.
  mutating func next(_ size: Int, from pages: PageReader) async throws -> [QueryObject]? {
    guard !isAtEnd, received < query.mostMatches else { return nil }
    var page = query
    page.shape.page.limit = size
    if resumesByKey, received > 0 { page.shape.page.skip = 0 }
    let objects = try await pages.find(page, from: start).objects
    guard let last = objects.last else {
      isAtEnd = true
      return nil
    }
    let fresh = objects.filter { !seen.contains(ExactString($0.objectId ?? "")) }
    if !resumesByKey || seen.count < Self.mostRemembered {
      seen.formUnion(objects.map { ExactString($0.objectId ?? "") })
    }
    let next =
      resumesByKey
      ? PageStart.after(values: try sortValues(of: last), objectId: last.objectId ?? "")
      : .excluding(seen.inOrder().map(\.text))
    guard next != start else { throw Self.fault("The server gave the same page again") }
    start = next
    received += fresh.count
    return fresh
  }

  /// The values by which the server has placed an object: its score, for `-score`.
  func sortValues(of object: QueryObject) throws(ParseClientError) -> [QueryValue] {
    guard resumesByKey else { return [] }
    return try query.shape.order.map { ordering throws(ParseClientError) in
      let key = ordering.path.path.description
      var value = object[key] ?? .null
      if ordering.path.type == .date, let date = value.string.flatMap(Timestamp.init(iso8601:)) { value = .date(date) }
      // JavaScript prints a large double as a whole number that is not quite it.
      if let number = value.double { value = .double(number) }
      guard value == .null || value.type == ordering.path.type?.valueType else {
        throw Self.fault(
          "The server has \(value.type.phrase) under \(key.quoted), which is declared to hold another type")
      }
      return value
    }
  }

  private static func fault(_ message: String) -> ParseClientError {
    ParseClientError(code: ParseClientError.Code.other, status: nil, message: message)
  }
}

extension ResolvedQuery.Ordering {
  /// Whether "comes after this object" can be said as a condition, as it can for a key that holds one number.
  var isResumable: Bool {
    guard case .key(let path, _, .asStored) = self else { return false }
    return [.string, .number, .boolean, .date].contains(path.type)
  }
}
