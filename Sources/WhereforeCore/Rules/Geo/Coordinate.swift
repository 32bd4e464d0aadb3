/// A place on the globe, in degrees: Oslo is at `Coordinate(latitude: 59.9, longitude: 10.7)`.
public struct Coordinate: Hashable, Sendable, Codable, BitwiseCopyable {
  /// Degrees north, from -90 to 90: 59.9 for Oslo.
  public var latitude: Double

  /// Degrees east, from -180 to 180: 10.7 for Oslo.
  public var longitude: Double

  /// Creates a coordinate: `Coordinate(latitude: 59.9, longitude: 10.7)`.
  /// One that is out of range is refused when a query uses it.
  @inlinable public init(latitude: Double, longitude: Double) {
    self.latitude = latitude
    self.longitude = longitude
  }

  /// Encodes Parse's `{"__type":"GeoPoint","latitude":…,"longitude":…}`.
  public func encode(to encoder: any Encoder) throws {
    enum Key: String, CodingKey {
      case type = "__type"
      case latitude, longitude
    }
    var fields = encoder.container(keyedBy: Key.self)
    try fields.encode("GeoPoint", forKey: .type)
    try fields.encode(latitude, forKey: .latitude)
    try fields.encode(longitude, forKey: .longitude)
  }

  package var isValid: Bool { abs(latitude) <= 90 && abs(longitude) <= 180 }
}

extension BidirectionalCollection<Coordinate> {
  /// The vertices without a last one that repeats the first.
  package var openRing: SubSequence { count > 1 && first == last ? dropLast() : self[...] }
}
