import WhereforeCore

/// Cuts the map into squares of degrees. At level 0 there is one, and each level halves their sides.
struct Grid: Hashable {
  /// Its squares are about two metres high.
  private static let finestLevel = 24
  /// In degrees. It makes up for rounding.
  private static let margin = 1e-6

  private let level: Int

  /// The finest grid on which four squares cover a region, and the squares that it touches.
  static func covering(_ region: Region) -> (grid: Grid, squares: [Token]) {
    let (latitudes, longitudes) = region.bounds
    let size = max(latitudes.upperBound - latitudes.lowerBound, longitudes.upperBound - longitudes.lowerBound)
    let level = (0...finestLevel).last { Grid(level: $0).side >= size } ?? 0
    let grid = Grid(level: level)
    var squares: [Token] = []
    for row in grid.step(latitudes.lowerBound - margin)...grid.step(latitudes.upperBound + margin) {
      for column in grid.step(longitudes.lowerBound - margin)...grid.step(longitudes.upperBound + margin) {
        squares.append(grid.square(row: row, column: column))
      }
    }
    return (grid, squares.uniqued())
  }

  func square(of point: Coordinate) -> Token { square(row: step(point.latitude), column: step(point.longitude)) }

  private var count: Int { 1 << level }
  private var side: Double { 360 / Double(count) }

  private func step(_ degrees: Double) -> Int { Int(exactly: (degrees / side).rounded(.down)) ?? 0 }

  /// The numbers wrap round, so a region that crosses the antimeridian has squares on both sides of it.
  private func square(row: Int, column: Int) -> Token { Token(row & (count - 1)) << 32 | Token(column & (count - 1)) }
}

extension Region {
  /// A rectangle around the region. Its longitudes go past 180 degrees if it crosses the antimeridian.
  fileprivate var bounds: (latitudes: ClosedRange<Double>, longitudes: ClosedRange<Double>) {
    func range(_ values: [Double]) -> ClosedRange<Double> { (values.min() ?? 0)...(values.max() ?? 0) }
    switch self {
    case .circle(let center, let radius):
      let circle = SphericalCircle(center: center, radius: radius)
      let height = min(circle.height, 180)
      return (
        range([center.latitude - height, center.latitude + height]),
        range([center.longitude - circle.width, center.longitude + circle.width])
      )
    case .box(let southwest, let northeast):
      let east = northeast.longitude + (northeast.longitude < southwest.longitude ? 360 : 0)
      return (range([southwest.latitude, northeast.latitude]), range([southwest.longitude, east]))
    case .polygon(let ring):
      return (range(ring.map(\.latitude)), range(ring.map(\.longitude)))
    }
  }
}
