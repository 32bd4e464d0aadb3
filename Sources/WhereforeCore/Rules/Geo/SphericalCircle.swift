/// A circle on the globe, such as `circle(geo(1, 2), km(5))`, with what every test against it needs worked out once.
package struct SphericalCircle: Sendable, BitwiseCopyable {
  package static let radiansPerDegree = Double.pi / 180

  package let center: Coordinate
  /// In radians.
  package let radius: Double
  package let cosineOfLatitude: Double
  /// The haversine of the radius: a point is inside when its own is no greater.
  package let threshold: Double
  /// How far, in degrees, the circle reaches north and south, with a margin for rounding.
  package let height: Double

  package init(center: Coordinate, radius: GeoDistance) {
    self.center = center
    self.radius = radius.radians
    cosineOfLatitude = Platform.cosine(center.latitude * Self.radiansPerDegree)
    threshold = radius.radians >= .pi ? .infinity : Self.haversine(radius.radians)
    height = radius.radians / Self.radiansPerDegree + 1e-9
  }

  package var coversGlobe: Bool { radius >= .pi }
  package var reachesPole: Bool { abs(center.latitude) + height >= 90 }

  /// How far, in degrees, the circle reaches east and west, with a margin for rounding.
  package var width: Double {
    guard !reachesPole else { return 180 }
    let angle = Platform.arcsine(min(1, Platform.sine(radius) / cosineOfLatitude))
    return angle / Self.radiansPerDegree + 1e-6
  }

  /// Whether the circle reaches the antimeridian.
  package var wrapsAround: Bool { abs(center.longitude) + width >= 180 }

  package func contains(_ point: Coordinate) -> Bool {
    abs(point.latitude - center.latitude) <= height && haversine(to: point) <= threshold
  }

  /// The distance from the centre, in radians.
  package func angle(to point: Coordinate) -> Double {
    2 * Platform.arcsine(min(1, haversine(to: point).squareRoot()))
  }

  private func haversine(to point: Coordinate) -> Double {
    let northward = Self.haversine((point.latitude - center.latitude) * Self.radiansPerDegree)
    let eastward = Self.haversine((point.longitude - center.longitude) * Self.radiansPerDegree)
    return northward + cosineOfLatitude * Platform.cosine(point.latitude * Self.radiansPerDegree) * eastward
  }

  private static func haversine(_ angle: Double) -> Double {
    let sine = Platform.sine(angle / 2)
    return sine * sine
  }
}
