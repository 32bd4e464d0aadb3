/// An instant, to the millisecond: `Timestamp(iso8601: "2024-06-01T12:00:00Z")`.
public struct Timestamp: Hashable, Comparable, Sendable {
  /// Milliseconds since the start of 1970 in UTC: 86,400,000 for `1970-01-02`.
  public var milliseconds: Int64

  /// Creates the instant that many milliseconds after the start of 1970 in UTC: `Timestamp(milliseconds: 0)`.
  public init(milliseconds: Int64) { self.milliseconds = milliseconds }

  /// The present instant: `Field("due") < Timestamp.now`.
  public static var now: Timestamp { Timestamp(milliseconds: Platform.millisecondsSince1970()) }

  /// Whether the first instant is the earlier: `Timestamp(milliseconds: 0) < .now`.
  public static func < (left: Self, right: Self) -> Bool { left.milliseconds < right.milliseconds }

  /// In milliseconds since 1970.
  package static let startOf2001: Int64 = 978_307_200_000

  /// The nearest instant to a number of seconds since 2001, which is how Foundation counts.
  package init?(secondsSince2001 seconds: Double) {
    guard let milliseconds = Int64(exactly: (seconds * 1000).rounded() + Double(Self.startOf2001)) else { return nil }
    self.init(milliseconds: milliseconds)
    guard isValid else { return nil }
  }

  /// Whether JavaScript, and so Parse Server, can hold this instant.
  package var isValid: Bool { Self.valid.contains(milliseconds) }

  package static let valid: ClosedRange<Int64> = -8_639_999_999_999_999...8_639_999_999_999_999
}

extension Timestamp: CustomStringConvertible {
  /// Reads an ISO 8601 date: `Timestamp(iso8601: "2024-06-01T12:00:00+02:00")`.
  /// It may leave out its fraction, or its whole time (midnight UTC).
  /// A time with no `Z` or offset is ambiguous, and gives nil.
  public init?(iso8601 text: String) {
    guard let date = text.withBytes(ISO8601.read) else { return nil }
    self = date
  }

  /// Reads a date as a database spells it, where a space may stand for the `T` and a time with no zone is in UTC.
  package init?(inDatabase text: String) {
    let iso = String(text.map { $0 == " " ? "T" : $0 })
    guard let date = Timestamp(iso8601: iso) ?? Timestamp(iso8601: iso + "Z") else { return nil }
    self = date
  }

  /// The instant in ISO 8601 form, such as `2024-06-01T00:00:00.000Z`.
  public var description: String { ISO8601.write(self) }
}

extension Timestamp: Codable {
  /// Decodes Parse's `{"__type":"Date","iso":…}`, or the plain string that it has for `createdAt` and `updatedAt`.
  public init(from decoder: any Decoder) throws {
    let plain = try? String(from: decoder)
    let text = try plain ?? [String: String](from: decoder)["iso"]
    guard let date = text.flatMap(Timestamp.init(iso8601:)) else {
      throw DecodingError.dataCorrupted(
        .init(codingPath: decoder.codingPath, debugDescription: ValueFault.date.message))
    }
    self = date
  }

  /// Encodes Parse's `{"__type":"Date","iso":…}`.
  public func encode(to encoder: any Encoder) throws { try ["__type": "Date", "iso": description].encode(to: encoder) }
}
