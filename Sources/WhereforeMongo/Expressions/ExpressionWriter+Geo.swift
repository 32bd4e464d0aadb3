import WhereforeCore

// Points, by the same steps as `SphericalCircle` and `Coordinate` take, so that they round alike.
extension ExpressionWriter {
  /// The point that a bound `[longitude, latitude]` or GeoJSON Point stands for. Null for any other value.
  func point(inGeometry stored: MongoValue) -> MongoValue {
    func point(in pair: MongoValue) -> MongoValue {
      .point(latitude: .op("$last", pair), longitude: .op("$first", pair))
    }
    guard !storage.isParse else { return point(in: stored) }
    let pair = MongoValue.when(stored.field("type").equals("Point"), stored.field("coordinates"), else: stored)
    return context.bind(pair) { pair in
      let isPair = context.map(pair) { .op("$isNumber", $0) }.equals([true, true])
      return .when(.when(.op("$isArray", pair), isPair, else: false), point(in: pair), else: .null)
    }
  }

  func isInside(_ term: Term, _ region: Region) -> MongoValue {
    measuring(term, else: false) { point in
      switch region {
      case .circle(let center, let radius):
        let circle = SphericalCircle(center: center, radius: radius)
        guard !circle.coversGlobe else { return true }
        return .compare(haversine(from: Point(center), to: point), .lessOrEqual, .double(circle.threshold))
      case .box(let southwest, let northeast):
        let pastWest = MongoValue.compare(point.longitude, .greaterOrEqual, .double(southwest.longitude))
        let beforeEast = MongoValue.compare(point.longitude, .lessOrEqual, .double(northeast.longitude))
        let crossesAntimeridian = southwest.longitude > northeast.longitude
        let isBetween = lies(point.latitude, between: .double(southwest.latitude), .double(northeast.latitude))
        return .and([isBetween, crossesAntimeridian ? .or([pastWest, beforeEast]) : .and([pastWest, beforeEast])])
      case .polygon(let ring): return isEnclosed(point, by: ring)
      }
    }
  }

  /// The distance, in radians, from a centre to the nearest point at a path.
  func leastAngle(from center: Coordinate, to path: ResolvedPath) -> MongoValue {
    func angle(to term: Term) -> MongoValue { measuring(term, else: .null) { self.angle(from: Point(center), to: $0) } }
    func least(in term: Term) -> MongoValue {
      guard term.mayBe(.array) else { return angle(to: term) }
      return bind(term) { term in
        let candidates = MongoValue.op(
          "$concatArrays", .when(isOfType(.array, term), term.value, else: []), [term.value])
        return .op("$min", context.map(candidates) { angle(to: Term($0)) })
      }
    }
    switch reach(path, for: .test) {
    case .one(let term): return least(in: term)
    case .many(let findings, let each):
      return .op("$min", context.map(findings) { least(in: each.with($0.field("value"))) })
    }
  }

  func apply(_ function: GeoFunction, to arguments: [ResolvedOperand]) -> Term {
    // A point is a constant here even in a plain collection, which cannot hold one to compare with.
    let terms = arguments.map { $0.constant?.point == nil ? term($0) : Term(constant: $0.constant ?? .null) }
    guard let first = terms.first, let second = terms.last else { return .null }
    switch function {
    case .distance:
      let meters = measuring(first, else: .null) { from in
        measuring(second, else: .null) {
          .op("$multiply", angle(from: $0, to: from), .double(GeoDistance.metersPerRadian))
        }
      }
      return Term(meters, .number)
    case .point:
      let point = context.bind(number(in: first), number(in: second)) { latitude, longitude in
        let isValid = MongoValue.and([lies(latitude, between: -90, 90), lies(longitude, between: -180, 180)])
        return .when(isValid, .point(latitude: latitude, longitude: longitude), else: .null)
      }
      return Term(point, .point)
    }
  }

  /// Gives `body` the coordinates of a value that is a point.
  private func measuring(_ term: Term, else other: MongoValue, _ body: (Point) -> MongoValue) -> MongoValue {
    let isGeometry = !storage.isParse && term.type == nil
    let point = isGeometry ? Term(bind(term) { self.point(inGeometry: $0.value) }, .point) : term
    return bind(point) { point in
      let latitude = MongoValue.op("$toDouble", point.value.field("latitude"))
      let longitude = MongoValue.op("$toDouble", point.value.field("longitude"))
      // A malformed point fails the command, with its value in the message.
      let measured = context.fallible(body(Point(latitude: latitude, longitude: longitude)))
      return .when(isOfType(.point, point), measured, else: other)
    }
  }

  private func angle(from center: Point, to point: Point) -> MongoValue {
    .op("$multiply", 2, .op("$asin", .op("$min", 1, .op("$sqrt", haversine(from: center, to: point)))))
  }

  private func haversine(from center: Point, to point: Point) -> MongoValue {
    func radians(_ degrees: MongoValue) -> MongoValue {
      .op("$multiply", degrees, .double(SphericalCircle.radiansPerDegree))
    }
    func haversine(_ to: MongoValue, _ from: MongoValue) -> MongoValue {
      context.bind(.op("$sin", .op("$divide", radians(.op("$subtract", to, from)), 2))) { .op("$multiply", $0, $0) }
    }
    let cosines = MongoValue.op(
      "$multiply", .op("$cos", radians(center.latitude)), .op("$cos", radians(point.latitude)))
    // Bound, the product is not taken apart and multiplied in another order.
    let eastward = context.bind(cosines) { .op("$multiply", $0, haversine(point.longitude, center.longitude)) }
    return .op("$add", haversine(point.latitude, center.latitude), eastward)
  }

  /// The even-odd rule, with the edge inside. MongoDB's `$polygon` loses points that lie on a slanted edge.
  private func isEnclosed(_ point: Point, by ring: [Coordinate]) -> MongoValue {
    let edges = zip(ring.suffix(1) + ring, ring).map { a, b -> MongoValue in
      ["ax": .double(a.longitude), "ay": .double(a.latitude), "bx": .double(b.longitude), "by": .double(b.latitude)]
    }
    let meetings = context.map(["$literal": .array(edges)]) { edge in
      let a = Point(latitude: edge.field("ay"), longitude: edge.field("ax"))
      let b = Point(latitude: edge.field("by"), longitude: edge.field("bx"))
      let across = MongoValue.op(
        "$multiply", .op("$subtract", point.longitude, a.longitude), .op("$subtract", b.latitude, a.latitude))
      let along = MongoValue.op(
        "$multiply", .op("$subtract", point.latitude, a.latitude), .op("$subtract", b.longitude, a.longitude))
      return context.bind(.op("$subtract", across, along)) { side in
        let isOnEdge = MongoValue.and([
          side.equals(0), lies(point.latitude, between: a.latitude, b.latitude),
          lies(point.longitude, between: a.longitude, b.longitude),
        ])
        let spans = MongoValue.op("$ne", .op("$gt", a.latitude, point.latitude), .op("$gt", b.latitude, point.latitude))
        let isAhead = MongoValue.op("$lt", side, 0).equals(.op("$gt", b.latitude, a.latitude))
        return .when(isOnEdge, "edge", else: .when(.and([spans, isAhead]), 1, else: 0))
      }
    }
    return context.bind(meetings) { .or([.op("$in", "edge", $0), .op("$mod", .op("$sum", $0), 2).equals(1)]) }
  }

  private func lies(_ value: MongoValue, between first: MongoValue, _ second: MongoValue) -> MongoValue {
    .and([.op("$gte", value, .op("$min", first, second)), .op("$lte", value, .op("$max", first, second))])
  }
}

/// The two coordinates of a point, as expressions.
private struct Point {
  let latitude: MongoValue
  let longitude: MongoValue
}

extension Point {
  init(_ point: Coordinate) { self.init(latitude: .double(point.latitude), longitude: .double(point.longitude)) }
}
