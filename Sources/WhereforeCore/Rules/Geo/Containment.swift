extension Coordinate {
  /// Whether the smaller of the two areas that a ring of great-circle edges bounds holds this point.
  package func isEnclosed(bySphericalRing ring: UnsafeBufferPointer<Coordinate>) -> Bool {
    guard var previous = ring.last?.direction else { return false }
    let here = direction
    // The triangles from this point's antipode to the edges add up to the area on the side that lacks the point.
    var area = 0.0
    for vertex in ring.lazy.map(\.direction) {
      if here.lies(between: previous, and: vertex) { return true }
      // Differences keep their precision where the ring is small and the point is near it.
      let from = previous - here
      let to = vertex - here
      area += 2 * Platform.angle(y: here.dot(from.cross(to)), x: from.dot(to))
      previous = vertex
    }
    return abs(area) > 2 * .pi
  }

  /// Whether a flat ring holds this point, by the even-odd rule.
  package func isEnclosed(byPlanarRing ring: UnsafeBufferPointer<Coordinate>) -> Bool {
    guard var a = ring.last else { return false }
    var isInside = false
    for b in ring {
      defer { a = b }
      guard min(a.latitude, b.latitude) <= latitude, latitude <= max(a.latitude, b.latitude) else { continue }
      let side = side(of: (a, b))
      if side == 0, min(a.longitude, b.longitude) <= longitude, longitude <= max(a.longitude, b.longitude) {
        return true
      }
      let crosses = (a.latitude > latitude) != (b.latitude > latitude)
      if crosses, (side < 0) == (b.latitude > a.latitude) { isInside.toggle() }
    }
    return isInside
  }

  /// Whether two edges of a flat, open ring cross or touch, other than where one ends and the next begins.
  package static func ringMeetsItself(_ ring: [Coordinate]) -> Bool {
    let edges = Array(zip(ring, ring.dropFirst() + ring.prefix(1))).filter { $0 != $1 }
    for first in edges.indices {
      // The last edge is a neighbour of the first.
      let others = edges.dropFirst(first + 2).dropLast(first == 0 ? 1 : 0)
      if others.contains(where: { meet(edges[first], $0) }) { return true }
    }
    return false
  }

  private static func meet(_ one: (Coordinate, Coordinate), _ other: (Coordinate, Coordinate)) -> Bool {
    let sides = [one.0.side(of: other), one.1.side(of: other), other.0.side(of: one), other.1.side(of: one)]
    guard sides.allSatisfy({ $0 == 0 }) else { return sides[0] * sides[1] <= 0 && sides[2] * sides[3] <= 0 }
    // Edges on one line meet only if they overlap.
    return [\Coordinate.latitude, \.longitude].allSatisfy { axis in
      max(one.0[keyPath: axis], one.1[keyPath: axis]) >= min(other.0[keyPath: axis], other.1[keyPath: axis])
        && max(other.0[keyPath: axis], other.1[keyPath: axis]) >= min(one.0[keyPath: axis], one.1[keyPath: axis])
    }
  }

  /// The sign tells on which side of an edge the point is, and zero that it is in line with it.
  private func side(of edge: (Coordinate, Coordinate)) -> Double {
    let (a, b) = edge
    return (longitude - a.longitude) * (b.latitude - a.latitude) - (latitude - a.latitude) * (b.longitude - a.longitude)
  }

  package func isInBox(southwest: Coordinate, northeast: Coordinate) -> Bool {
    guard min(southwest.latitude, northeast.latitude) <= latitude,
      latitude <= max(southwest.latitude, northeast.latitude)
    else { return false }
    let pastWest = longitude >= southwest.longitude
    let beforeEast = longitude <= northeast.longitude
    if southwest.longitude <= northeast.longitude { return pastWest && beforeEast }
    // The box crosses the antimeridian.
    return pastWest || beforeEast
  }

  /// The unit vector from the centre of the globe to this point.
  private var direction: SIMD3<Double> {
    let north = latitude * SphericalCircle.radiansPerDegree
    let east = longitude * SphericalCircle.radiansPerDegree
    let ring = Platform.cosine(north)
    return SIMD3(ring * Platform.cosine(east), ring * Platform.sine(east), Platform.sine(north))
  }
}

extension SIMD3<Double> {
  fileprivate func dot(_ other: Self) -> Double { (self * other).sum() }

  fileprivate func cross(_ other: Self) -> Self {
    Self(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
  }

  /// Whether this direction is on the arc between two others, to within a fraction of a millimetre.
  fileprivate func lies(between start: Self, and end: Self) -> Bool {
    let tolerance = 1e-11
    if (self - end).dot(self - end) <= tolerance * tolerance { return true }
    let normal = start.cross(end - start)
    let length = normal.dot(normal).squareRoot()
    let isOnGreatCircle = length > 0 && abs((self - start).dot(normal)) <= tolerance * length
    return isOnGreatCircle && (start - self).dot(end - self) <= 0
  }
}
