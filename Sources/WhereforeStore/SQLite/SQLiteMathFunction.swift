import Wherefore
import WhereforeCSQLite

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#elseif canImport(Android)
  import Android
#endif

/// One of SQLite's optional math functions that our SQL calls, for a build that lacks it.
///
///     SQLiteMathFunction.pow.apply(.integer(2), .integer(3))  // .real(8)
enum SQLiteMathFunction: String, CaseIterable {
  /// For geo tests and distances, such as `sin(radians(latitude))`.
  case sin, cos, asin, atan2, pi, radians
  /// For arithmetic and sums, such as `pow(2, 10)`.
  case sqrt, pow, mod, exp, ln, log2, log10
  /// For rounding, such as `floor(2.5)`.
  case floor, ceil, trunc

  var arity: Int {
    switch self {
    case .pi: 0
    case .sin, .cos, .asin, .radians, .sqrt, .exp, .ln, .log2, .log10, .floor, .ceil, .trunc: 1
    case .atan2, .pow, .mod: 2
    }
  }

  /// The result as SQLite's own gives it: NULL for what is not a number or is outside the domain.
  ///
  /// For a function of one number, `second` is `first` again.
  func apply(_ first: SQLBinding?, _ second: SQLBinding?) -> SQLBinding? {
    if self == .pi { return .real(.pi) }
    guard let first = first?.asNumber, let x = first.value.double, let y = second?.asNumber?.value.double else {
      return nil
    }
    // A double could not hold every integer, which is rounded already.
    if case .integer = first, self == .floor || self == .ceil || self == .trunc { return first }
    let result = compute(self, x, y)
    return result.isNaN ? nil : .real(result)
  }

  /// Those that the linked SQLite lacks.
  ///
  /// They are looked for in memory, since some releases read a file, and recover its journal, to prepare any SELECT.
  static let missingFromBuild: [SQLiteMathFunction] = {
    var connection: OpaquePointer?
    defer { sqlite3_close_v2(connection) }
    let status = sqlite3_open_v2(":memory:", &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nil)
    guard status == SQLITE_OK, let connection else { return allCases }
    return missing(from: connection)
  }()

  /// Those that a connection lacks. Its owner may have added some to the build's own.
  static func missing(from connection: OpaquePointer) -> [SQLiteMathFunction] {
    allCases.filter { !$0.exists(on: connection) }
  }

  private func exists(on connection: OpaquePointer) -> Bool {
    let arguments = Array(repeating: "1", count: arity).joined(separator: ", ")
    var statement: OpaquePointer?
    defer { sqlite3_finalize(statement) }
    return sqlite3_prepare_v2(connection, "SELECT \(rawValue)(\(arguments))", -1, &statement, nil) == SQLITE_OK
  }
}

/// This is outside the enum, where its cases would hide the C functions of the same names.
private func compute(_ function: SQLiteMathFunction, _ x: Double, _ y: Double) -> Double {
  switch function {
  case .sin: sin(x)
  case .cos: cos(x)
  case .asin: asin(x)
  case .atan2: atan2(x, y)
  case .pi: .pi
  case .radians: x * (Double.pi / 180)
  case .sqrt: x.squareRoot()
  case .pow: pow(x, y)
  case .mod: x.truncatingRemainder(dividingBy: y)
  case .exp: exp(x)
  case .ln: x > 0 ? log(x) : .nan
  case .log2: x > 0 ? log2(x) : .nan
  case .log10: x > 0 ? log10(x) : .nan
  case .floor: x.rounded(.down)
  case .ceil: x.rounded(.up)
  case .trunc: x.rounded(.towardZero)
  }
}

extension SQLBinding {
  /// An integer or a real. Text that spells a number counts as that number, as it does for SQLite.
  fileprivate var asNumber: SQLBinding? {
    switch self {
    case .integer, .real: return self
    case .blob: return nil
    case .boolean(let isTrue): return .integer(isTrue ? 1 : 0)
    case .text(let text):
      if let whole = Int64(text) { return .integer(whole) }
      let isDecimal = text.utf8.allSatisfy { $0.isDigit || ".eE+-".utf8.contains($0) }
      return isDecimal ? Double(text).map(SQLBinding.real) : nil
    }
  }
}
