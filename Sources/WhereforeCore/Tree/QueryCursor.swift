/// The place of one object in one query's order, from which the next page goes on.
///
///     let page = try store.run(query.after(cursor), as: viewer).objects
///     let next = try page.last.map { try query.after(cursor).cursor(after: $0) }
///
/// Its text is safe in a URL, and is also how it is encoded. It is opaque but not secret: it holds the object's id and
/// sort values. A query with another class, condition or order refuses it.
public struct QueryCursor: Hashable, Sendable, CustomStringConvertible {
  /// The most keys that an order with a cursor may have.
  package static let mostKeys = 16
  /// The key that marks a date as a database stores it, which may be more exact than a `Timestamp`.
  fileprivate static let storedDateKey = "storedDate"

  /// Stands for the query that the cursor belongs to.
  package let fingerprint: String
  /// What the object holds under each key of the order. There are none before the first page.
  package let values: [QueryValue]

  package init(fingerprint: String, values: [QueryValue]) {
    self.fingerprint = fingerprint
    self.values = values
  }

  /// Reads a cursor's text, or the `_cursor` column of a row that SQL gave: `try QueryCursor(row["_cursor"])`.
  public init(_ text: String) throws {
    // A database spends less on each row if it leaves the JSON as it is.
    let bytes = [UInt8](hex: text) ?? Array(text.utf8)
    let json = try? JSONReader.read(query: SourceText(bytes: bytes), limits: QueryLimits()).value()
    guard let parts = json?.array, let heading = parts.first?.string?.parts(separatedBy: " "), let name = heading.first
    else { throw QueryError(.invalidCursor, "This text is not a cursor; it may have been cut short or changed.") }
    let values = parts.dropFirst().enumerated().map { position, value -> QueryValue in
      let isStoredDate = value != .null && heading.dropFirst().contains(String(position))
      return isStoredDate ? .object(QueryObject([(Self.storedDateKey, value)])) : value
    }
    self.init(fingerprint: name, values: values)
  }

  /// The first element of the JSON array in a `_cursor` column, whose others are the row's values.
  package func heading(storedDatesAt positions: [Int]) -> String {
    ([fingerprint] + positions.map(String.init)).joined(separator: " ")
  }

  /// The cursor as text, which `QueryCursor(_:)` reads back: `"/books?after=\(cursor)"`.
  public var description: String { Array(QueryValue.array([.string(fingerprint)] + values).json.utf8).hex }
}

extension QueryCursor: Codable {
  /// Decodes the cursor's text: `try JSONDecoder().decode(QueryCursor.self, from: saved)`.
  public init(from decoder: any Decoder) throws {
    let text = try String(from: decoder)
    do { try self.init(text) } catch { throw error.corrupting(decoder) }
  }

  /// Encodes the cursor's text: `try JSONEncoder().encode(cursor)`.
  public func encode(to encoder: any Encoder) throws { try description.encode(to: encoder) }
}

extension QueryValue {
  /// The column's own value, if this is a cursor's date as a database stores it.
  package var storedDate: QueryValue? { object?[QueryCursor.storedDateKey] }
}
