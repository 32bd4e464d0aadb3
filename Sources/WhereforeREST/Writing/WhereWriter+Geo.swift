import WhereforeCore

// Circles, boxes and polygons.
extension WhereWriter {
  mutating func geo(_ path: ResolvedPath, _ operators: QueryObject, avoidingIndex: Bool = false, at here: Position)
    -> Clause
  {
    guard path.keys.count == 1, path.column != .array else {
      return refuse("runs geo tests only on top-level fields", at: here)
    }
    let key = key(for: path.path, at: here)
    var constraint = FieldConstraint(key: key, form: .operators(operators), isAlone: true, avoidsIndex: avoidingIndex)
    constraint.isOnNullableColumn = behavior.has(.storesColumns)
    return .constraint(constraint)
  }

  mutating func within(_ path: ResolvedPath, _ region: Region, givesOrder: Bool, at here: Position) -> Clause {
    switch region {
    case .circle(let center, let radius):
      let circle = SphericalCircle(center: center, radius: radius)
      if givesOrder { return near(path, circle, at: here) }
      if circle.coversGlobe, path.type == .geoPoint { return field(path, .equal(to: .null), at: here).negated }
      let operand: QueryValue = [
        [.double(center.longitude), .double(center.latitude)], behavior.sentRadius(of: circle),
      ]
      let operators: QueryObject = ["$geoWithin": ["$centerSphere": operand]]
      return geo(path, operators, avoidingIndex: behavior.geoIndexCuts(circle), at: here)
    case .box(let southwest, let northeast):
      func box(west: Double, east: Double) -> Clause {
        let corners = [
          Coordinate(latitude: southwest.latitude, longitude: west),
          Coordinate(latitude: northeast.latitude, longitude: east),
        ]
        return geo(path, ["$within": ["$box": corners.queryValue]], at: here)
      }
      if southwest.longitude <= northeast.longitude { return box(west: southwest.longitude, east: northeast.longitude) }
      // The server's boxes do not cross the antimeridian, so this one is cut there.
      return .any(of: [box(west: southwest.longitude, east: 180), box(west: -180, east: northeast.longitude)])
    case .polygon(let ring):
      guard !behavior.fillsOverlaps(of: ring) else {
        return refuse("on PostgreSQL fills a polygon that crosses itself by another rule", at: here)
      }
      return geo(path, ["$geoWithin": ["$polygon": ring.queryValue]], at: here)
    }
  }

  private mutating func near(_ path: ResolvedPath, _ circle: SphericalCircle, at here: Position) -> Clause {
    if behavior.nearMayLosePoints(in: circle) {
      let remedy = "use a smaller radius, sort locally, or give the field a 2dsphere index"
      log.report(.flatGeoIndex, "Parse Server's \(ServerWording.flatGeoIndex); \(remedy).", at: here.origin)
    }
    var operators: QueryObject = ["$nearSphere": .point(circle.center)]
    let countNeedsRadius = here.isCounted && behavior.has(.needsRadiusToCountNear)
    if !circle.coversGlobe || countNeedsRadius { operators["$maxDistance"] = behavior.sentRadius(of: circle) }
    return geo(path, operators, at: here)
  }
}
