import WhereforeCore

// The geo operators, such as `$nearSphere` and `$geoWithin`.
extension ServerAudit {
  mutating func geo(_ member: JSON.Member, among siblings: JSON, on key: StoredKey, at position: Position) {
    if key.isDotted || key.type == .array || key.type == .object {
      report(.misread("runs geo tests rightly only on a top-level GeoPoint or Polygon field"), at: member.origin)
    }
    if member.key == "$nearSphere" { return near(member, among: siblings, at: position) }
    guard member.key != "$geoIntersects", let region = try? WhereReader.region(member) else { return }
    switch region {
    case .box where member.key == "$geoWithin": report(.misread("drops a $box outside $within"), at: member.origin)
    case .box(let southwest, let northeast):
      guard southwest.longitude > northeast.longitude else { return }
      report(.misread("takes a box across the antimeridian the other way round the globe"), at: member.origin)
    case _ where member.key == "$within": report(.rejected("any shape but $box in $within"), at: member.origin)
    case .polygon(let ring):
      if behavior.fillsOverlaps(of: ring) {
        report(.misreadByPostgres("fills a polygon that crosses itself by another rule"), at: member.origin)
      }
      guard member.value["$polygon"]?.members != nil else { return }
      report(.misread("swaps latitude and longitude in a Polygon here; send an array of GeoPoints"), at: member.origin)
    case .circle(let center, let radius):
      // Under `$nor` the server does not use the index.
      let circle = SphericalCircle(center: center, radius: radius)
      if behavior.geoIndexCuts(circle), !circle.reachesPole, !position.isUnderNor { warnOfFlatIndex(at: member.origin) }
    }
  }

  private mutating func near(_ member: JSON.Member, among siblings: JSON, at position: Position) {
    let isCounted = query.asksForCount && !position.isInSubquery
    let distances = siblings.members?.map(\.key).filter { WhereReader.distanceUnits[$0] != nil } ?? []
    nearCount += 1
    if isCounted, distances != ["$maxDistance"], behavior.has(.needsRadiusToCountNear) {
      report(.rejected("a count with $nearSphere, unless $maxDistance gives a radius in radians"), at: member.origin)
    }
    // For a count alone the server turns the operator into a circle, which may stand anywhere.
    let isCountAlone = isCounted && query.limitCount == 0
    if !isCountAlone, behavior.has(.needsNearAlone) {
      if position.isUnderNor || position.isAmongBranches || nearCount > 1 {
        report(.rejected("$nearSphere under $nor, in a branch of $or or twice; use $centerSphere"), at: member.origin)
      } else if siblings.members?.count != distances.count + 1 {
        report(.rejected("$nearSphere beside another operator; give it its own $and branch"), at: member.origin)
      }
    }
    guard let center = try? WhereReader.point(member.value) else { return }
    let radius = (try? WhereReader.radius(in: siblings)) ?? .radians(.pi)
    let circle = SphericalCircle(center: center, radius: radius)
    if behavior.nearMayLosePoints(in: circle) { warnOfFlatIndex(at: member.origin) }
  }

  private mutating func warnOfFlatIndex(at origin: Origin) {
    log.report(.flatGeoIndex, "Parse Server's \(ServerWording.flatGeoIndex).", at: origin)
  }
}
