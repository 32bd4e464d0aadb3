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
  package static let storedDateKey = "storedDate"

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
    let bytes = [UInt8](hex: text).map { SourceText(bytes: $0) }
    let json = bytes.flatMap { try? JSONReader.read(query: $0, limits: QueryLimits()).value() }
    guard let parts = json?.array, let fingerprint = parts.first?.string else {
      throw QueryError(.invalidCursor, "This text is not a cursor; it may have been cut short or changed.")
    }
    self.init(fingerprint: fingerprint, values: Array(parts.dropFirst()))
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
