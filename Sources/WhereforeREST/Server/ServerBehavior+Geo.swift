import WhereforeCore

// The circles and polygons in which the server finds other points than it should.
extension ServerBehavior {
  /// The server turns radians into metres on a sphere of 6,371,000 m, and PostGIS measures those on a larger one.
  private static let radiusRatioOfPostGIS = 6_371_008.7714 / 6_371_000

  /// Past this many vertices, a polygon is not searched for crossings, which takes quadratic time.
  private static let mostCheckedVertices = 2000

  /// The radians to send for a circle. For the whole globe it is a little over π, so that rounding cannot drop the
  /// antipode.
  func sentRadius(of circle: SphericalCircle) -> QueryValue {
    if circle.coversGlobe { return 3.1416 }
    return .double(has(.storesColumns) ? circle.radius * Self.radiusRatioOfPostGIS : circle.radius)
  }

  /// Whether the server may take the centre of a five-pointed star to be inside it, which by the even-odd rule it is
  /// not. PostgreSQL goes by the winding number, and the two rules agree if no edges cross.
  func fillsOverlaps(of ring: [Coordinate]) -> Bool {
    guard has(.storesColumns) else { return false }
    let vertices = Array(ring.openRing)
    return vertices.count > Self.mostCheckedVertices || Coordinate.ringMeetsItself(vertices)
  }

  /// Whether a circle runs off the edge of the index's map, as one of 500 km around longitude 179 does.
  func geoIndexCuts(_ circle: SphericalCircle) -> Bool { has(.usesFlatGeoIndex) && circle.wrapsAround }

  /// Whether `$nearSphere`, which widens a circle on the flat map, can stop before it reaches the map's far side.
  func nearMayLosePoints(in circle: SphericalCircle) -> Bool {
    guard geoIndexCuts(circle) else { return false }
    guard circle.reachesPole else { return true }

    // The distances below are in degrees.
    let radiansPerDegree = SphericalCircle.radiansPerDegree
    let latitude = abs(circle.center.latitude)
    let longitude = abs(circle.center.longitude)
    let toEdge: Double
    if longitude < 90 {
      toEdge = 90 - latitude
    } else {
      let sine = circle.cosineOfLatitude * Platform.sine(longitude * radiansPerDegree)
      toEdge = Platform.arcsine(sine) / radiansPerDegree
    }
    let farthestLatitude = min(89, latitude + toEdge)
    let scanned = toEdge + toEdge / Platform.cosine(farthestLatitude * radiansPerDegree)
    return scanned < longitude + 180 + toEdge
  }
}
