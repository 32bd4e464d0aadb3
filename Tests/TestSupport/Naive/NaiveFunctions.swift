import Foundation
import Wherefore

enum NaiveFunctions {
  private static let unary: [Function: @Sendable (Double) -> Double] = [
    .math(.negate): { -$0 }, .math(.absolute): { abs($0) }, .math(.squareRoot): { sqrt($0) },
    .math(.commonLogarithm): { log10($0) },
    .math(.naturalLogarithm): { log($0) },
    .math(.exponential): { exp($0) }, .math(.floor): { floor($0) }, .math(.ceiling): { ceil($0) },
    .math(.truncate): { trunc($0) },
    .math(.kilometers): { $0 * 1000 },
    .math(.miles): { $0 * 6_371_000 / 3959 }, .math(.radians): { $0 * 6_371_000 },
  ]
  private static let binary: [Function: @Sendable (Double, Double) -> Double] = [
    .math(.add): { $0 + $1 }, .math(.subtract): { $0 - $1 }, .math(.multiply): { $0 * $1 }, .math(.divide): { $0 / $1 },
    .math(.modulus): { fmod($0, $1) },
    .math(.power): { pow($0, $1) },
  ]
  private static let bitwise: [Function: @Sendable (Int64, Int64) -> Int64] = [
    .bits(.bitwiseAnd): { $0 & $1 }, .bits(.bitwiseOr): { $0 | $1 }, .bits(.bitwiseXor): { $0 ^ $1 },
    .bits(.shiftLeft): { $0 << $1 },
    .bits(.shiftRight): { $0 >> $1 },
    .bits(.complement): { value, _ in ~value },
  ]

  private static func finite(_ number: Double?) -> QueryValue {
    number.flatMap { $0.isFinite ? .double($0) : nil } ?? .null
  }

  static func apply(_ function: Function, _ arguments: [QueryValue]) -> QueryValue {
    let (x, y) = (arguments[0], arguments[arguments.count - 1])
    if let operation = unary[function] { return finite(x.double.map(operation)) }
    if let operation = binary[function] { return finite(x.double.flatMap { x in y.double.map { operation(x, $0) } }) }
    if let operation = bitwise[function] {
      return x.integer.flatMap { x in y.integer.map { operation(x, $0) } }.queryValue
    }
    switch function {
    case .element:
      if let key = y.string { return NaiveValues.member(key, of: x) ?? .null }
      return x.array?.enumerated().first { Int64($0.offset) == y.integer }?.element ?? .null
    case .lastElement: return x.array?.last ?? .null
    case .text(.length): return (x.string?.unicodeScalars.count).queryValue
    case .accessor(let accessor): return apply(accessor, to: x)
    case .text(.lowercase): return (x.string?.lowercased()).queryValue
    case .text(.uppercase): return (x.string?.uppercased()).queryValue
    case .number:
      if let date = x.date { return .double(Double(date.milliseconds - 978_307_200_000) / 1000) }
      return x.array == nil ? apply(.doubleValue, to: x) : .null
    case .dateSince2001:
      if x.type == .date { return x }
      return x.double.flatMap { abs($0) < 8e12 ? Date(timeIntervalSinceReferenceDate: $0) : nil }.queryValue
    case .geo(.point):
      guard let latitude = x.double, let longitude = y.double, abs(latitude) <= 90, abs(longitude) <= 180 else {
        return .null
      }
      return .point(Coordinate(latitude: latitude, longitude: longitude))
    case .geo(.distance): return finite(x.point.flatMap { x in y.point.map { NaiveGeo.angle(x, $0) * 6_371_000 } })
    default: return aggregate(function, NaiveValues.elements(x))
    }
  }

  /// By Foundation's own methods, where it has them on this platform.
  private static func apply(_ accessor: Accessor, to x: QueryValue) -> QueryValue {
    switch accessor {
    case .itself: return x
    case .count: return (x.array?.count).queryValue
    case .firstObject: return x.array?.first ?? .null
    case .lastObject: return x.array?.last ?? .null
    default: break
    }
    if let elements = x.array { return .array(elements.map { $0.array == nil ? apply(accessor, to: $0) : .null }) }
    let text = x.string.map(NSString.init)
    let number = x.bool.map { $0 ? 1 : 0 } ?? (x.type == .number ? x : nil)
    switch accessor {
    case .length: return apply(.text(.length), [x])
    case .lowercaseString: return apply(.text(.lowercase), [x])
    case .uppercaseString: return apply(.text(.uppercase), [x])
    case .boolValue: return (text?.boolValue ?? number.map { $0 != 0 }).queryValue
    case .doubleValue: return x.string.map { finite(leadingNumber(in: $0)) } ?? number ?? .null
    case .intValue:
      // `NSString.longLongValue` traps on Linux where the number is too large.
      return x.string.map { .integer(Int64(strtoll($0, nil, 10))) } ?? number?.integer?.queryValue
        ?? finite(number?.double.map(trunc))
    default: return .null
    }
  }

  /// What `NSString.doubleValue` gives. On Linux that traps on some text.
  private static func leadingNumber(in text: String) -> Double {
    let found = text.range(of: #"^\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"#, options: .regularExpression)
    return found.map { atof(String(text[$0])) } ?? 0
  }

  private static func aggregate(_ function: Function, _ elements: [QueryValue]) -> QueryValue {
    let numbers = elements.compactMap(\.double)
    let (sorted, count) = (numbers.sorted(), Double(numbers.count))
    let mean = numbers.reduce(0, +) / count
    switch function {
    case .aggregate(.count): return elements.count.queryValue
    case .aggregate(.sum): return finite(numbers.reduce(0, +))
    case .aggregate(.average): return finite(mean)
    case .aggregate(.minimum): return elements.filter { $0 != .null }.min(by: NaiveOrder.precedes) ?? .null
    case .aggregate(.maximum): return elements.filter { $0 != .null }.min { NaiveOrder.precedes($1, $0) } ?? .null
    case .aggregate(.median):
      let middle = sorted.isEmpty ? [] : Set(sorted[(sorted.count - 1) / 2...sorted.count / 2])
      return middle.isEmpty ? .null : finite(middle.reduce(0) { $0 + $1 / Double(middle.count) })
    case .aggregate(.mode):
      let counts = Dictionary(grouping: numbers) { $0 }.mapValues(\.count)
      return counts.filter { $0.value == counts.values.max() }.keys.sorted().queryValue
    default: return finite(sqrt(numbers.map { ($0 - mean) * ($0 - mean) }.reduce(0, +) / count))
    }
  }
}

enum NaiveCollections {
  static func apply(_ function: CollectionFunction, _ x: QueryValue, _ y: QueryValue) -> QueryValue {
    let (left, right) = (NaiveValues.elements(x), NaiveValues.elements(y))
    switch function {
    case .keys, .values:
      guard x.object != nil || x.array != nil else { return .null }
      let members = left.compactMap(\.object).flatMap { object in
        object.sorted { $0.key.utf8.lexicographicallyPrecedes($1.key.utf8) }
      }
      return .array(members.map { function == .keys ? .string($0.key) : $0.value })
    case .objects: return .array(left.filter { $0 != .null })
    case .arrays: return .array(left.flatMap(NaiveValues.elements).filter { $0 != .null })
    case .distinctObjects: return .array(apply(.objects, x, y).children.uniqued())
    case .distinctArrays: return .array(apply(.arrays, x, y).children.uniqued())
    case .union: return .array((left + right).uniqued())
    case .intersection: return .array(left.filter(right.contains).uniqued())
    case .difference: return .array(left.filter { !right.contains($0) }.uniqued())
    case .symmetricDifference: return apply(.union, apply(.difference, x, y), apply(.difference, y, x))
    }
  }
}

enum NaiveGeo {
  private static func vector(_ point: Coordinate) -> SIMD3<Double> {
    let (north, east) = (point.latitude * .pi / 180, point.longitude * .pi / 180)
    return SIMD3(cos(north) * cos(east), cos(north) * sin(east), sin(north))
  }

  static func angle(_ a: Coordinate, _ b: Coordinate) -> Double {
    let (difference, sum) = (vector(a) - vector(b), vector(a) + vector(b))
    return 2 * atan2(sqrt((difference * difference).sum()), sqrt((sum * sum).sum()))
  }

  static func region(_ region: Region, holds point: Coordinate) -> Bool {
    switch region {
    case .circle(let center, let radius): return angle(point, center) <= radius.radians
    case .box(let southwest, let northeast):
      let (west, east) = (southwest.longitude, northeast.longitude)
      let spans = west <= east ? [west...east] : [west...180, -180...east]
      let latitudes = [southwest.latitude, northeast.latitude].sorted()
      return (latitudes[0]...latitudes[1]).contains(point.latitude) && spans.contains { $0.contains(point.longitude) }
    case .polygon(let ring):
      return surrounds(ring.map { SIMD2($0.longitude - point.longitude, $0.latitude - point.latitude) }, tolerance: 0)
    }
  }

  /// On the plane that touches the globe at the point, great circles are straight.
  static func ring(_ ring: [Coordinate], holds point: Coordinate) throws -> Bool {
    let (center, north, east) = (
      vector(point), vector(Coordinate(latitude: point.latitude + 90, longitude: point.longitude)),
      vector(Coordinate(latitude: 0, longitude: point.longitude + 90))
    )
    let heights = ring.map { (vector($0) * center).sum() }
    guard heights.allSatisfy({ $0 > 0.01 }) else {
      // A small ring with a distant vertex is nowhere near.
      guard ring.allSatisfy({ angle($0, ring[0]) < 0.7 }) else { throw NaiveEvaluator.Unsupported() }
      return false
    }
    return surrounds(
      zip(ring.map(vector), heights).map { SIMD2(($0 * east).sum(), ($0 * north).sum()) / $1 }, tolerance: 1e-14)
  }

  /// Whether a ring has the origin on an edge, or crosses a ray from it an odd number of times.
  private static func surrounds(_ ring: [SIMD2<Double>], tolerance: Double) -> Bool {
    let edges = Array(zip(ring, ring.dropFirst() + ring.prefix(1)))
    if edges.contains(where: { abs($0.x * $1.y - $0.y * $1.x) <= tolerance && ($0 * $1).sum() <= tolerance * tolerance }
    ) {
      return true
    }
    return edges.count { ($0.y > 0) != ($1.y > 0) && $0.x - $0.y * ($1.x - $0.x) / ($1.y - $0.y) > 0 } % 2 == 1
  }
}
