/// Why well-formed JSON, or what a caller has built, is not a value: `{"__type":"Date","iso":"soon"}` has a bad date.
@usableFromInline package enum ValueFault: Error {
  /// The text is not an ISO 8601 date: `"soon"`.
  case date
  /// The date is further from 1970 than Parse Server can hold: `Timestamp(milliseconds: .max)`.
  case farDate
  /// The text is not base64: `{"__type":"Bytes","base64":"?"}`.
  case bytes
  /// A pointer lacks its class or its id: `{"__type":"Pointer"}`.
  case pointer
  /// A file lacks its name: `{"__type":"File"}`.
  case file
  /// A point is not on the globe: `geo(91, 0)`.
  case point
  /// A polygon has too few vertices, or a bad one: `.polygon([])`.
  case polygon
  /// A number is not finite: `1e999`.
  case number
  /// A wrapper of MongoDB's Extended JSON holds the wrong thing: `{"$numberLong":"many"}`.
  case extendedJSON

  package var message: String {
    switch self {
    case .date: "A date must be ISO 8601 with a time zone, such as 2024-06-01T12:00:00Z, or a day, such as 2024-06-01."
    case .farDate: "A date is out of range."
    case .bytes: "Bytes must be given as base64 text."
    case .pointer: "A pointer needs a className and an objectId, both strings."
    case .file: "A file needs a name that is a string."
    case .point: "A geo point needs a latitude from -90 to 90 and a longitude from -180 to 180."
    case .polygon:
      "A polygon needs at least three vertices, each a latitude from -90 to 90 and a longitude from -180 to 180."
    case .number: "A number must be finite, and not NaN."
    case .extendedJSON: #"Extended JSON must be as MongoDB writes it, such as {"$numberLong":"5"}."#
    }
  }

  /// The error for an object in memory that holds such a value.
  @usableFromInline package var inObject: QueryError {
    QueryError(.malformedRow, "The object holds a bad value. \(message)")
  }
}

extension QueryValue {
  /// Why no target can hold this value. It does not look inside an array or an object.
  @inline(__always) package var fault: ValueFault? {
    switch self {
    case .double(let number): number.isFinite ? nil : .number
    case .date(let date): date.isValid ? nil : .farDate
    case .point(let point): point.isValid ? nil : .point
    case .polygon(let ring): ring.openRing.count >= 3 && ring.allSatisfy(\.isValid) ? nil : .polygon
    case .null, .bool, .integer, .string, .bytes, .pointer, .file, .array, .object: nil
    }
  }
}
