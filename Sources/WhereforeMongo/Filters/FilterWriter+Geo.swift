import WhereforeCore

// Geo tests in MongoDB's operators, which a geo index can serve.
extension FilterWriter {
  /// Past this radius, in radians, the `2d` index is not trusted.
  private static let widestIndexedCircle = 0.25

  /// Nil for any other test, and for a value that is not stored as MongoDB's own geometry.
  func geoFilter(for test: ValueTest, of subject: FilterSubject) -> Filter? {
    switch test {
    case .within(.circle(let center, let radius), _) where holds(.point, subject):
      return filter(within: SphericalCircle(center: center, radius: radius), at: subject.name)
    case .within(.box(let southwest, let northeast), _) where holds(.point, subject):
      let south = min(southwest.latitude, northeast.latitude)
      let north = max(southwest.latitude, northeast.latitude)
      let west = southwest.longitude
      let east = northeast.longitude
      let spans: [(Double, Double)] = west <= east ? [(west, east)] : [(west, 180), (-180, east)]
      return .any(
        of: spans.map { west, east in
          let corners = [Coordinate(latitude: south, longitude: west), Coordinate(latitude: north, longitude: east)]
          return .test(subject.name, "$geoWithin", ["$box": .array(corners.map(MongoValue.init(pair:)))])
        })
    case .encloses(let point) where holds(.polygon, subject):
      let geometry: MongoValue = ["type": "Point", "coordinates": MongoValue(pair: point)]
      let intersects = Filter.test(subject.name, "$geoIntersects", ["$geometry": geometry])
      return storage.isParse ? intersects : .all(of: [intersects, .test(subject.name + ".type", "$eq", "Polygon")])
    default: return nil
    }
  }

  private func holds(_ type: ValueType, _ subject: FilterSubject) -> Bool {
    subject.type == type || !storage.isParse && subject.type == nil
  }

  private func filter(within circle: SphericalCircle, at name: String) -> Filter {
    let sphere: MongoValue = [MongoValue(pair: circle.center), MongoValue(number: min(circle.radius, 4))]
    let isInside = Filter.test(name, "$geoWithin", ["$centerSphere": sphere])
    guard circle.wrapsAround || circle.radius > Self.widestIndexedCircle else { return isInside }
    // The flat index that Parse Server builds loses points of such a circle.
    return .unindexed(isInside)
  }
}

extension Region {
  /// The least box that holds a ring.
  static func box(around ring: [Coordinate]) -> Region {
    let latitudes = ring.map(\.latitude)
    let longitudes = ring.map(\.longitude)
    return .box(
      southwest: Coordinate(latitude: latitudes.min() ?? 0, longitude: longitudes.min() ?? 0),
      northeast: Coordinate(latitude: latitudes.max() ?? 0, longitude: longitudes.max() ?? 0))
  }
}
