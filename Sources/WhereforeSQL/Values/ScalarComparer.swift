import WhereforeCore

/// Compares a number with constants, or two scalars with each other, exactly, however SQL holds either.
///
/// `n == 9007199254740993` must not match the double 9007199254740992, though PostgreSQL would round to compare them.
struct ScalarComparer: ContextWriter {
  let context: SQLContext

  /// `number IN {1, 2.5}`
  func isAmong(number: Scalar, _ list: [QueryValue]) -> SQLCondition {
    func isAmong(_ sql: Fragment, _ list: [QueryValue]) -> SQLCondition {
      isAmongEachType(sql, list.compactMap { constants.constant($0, in: number.storage) })
    }
    if let indexed = number.indexed {
      if list.allSatisfy({ $0.integer != nil }) { return isAmong(indexed, list) }
      let readings = list.flatMap(\.possibleReadings).compactMap { constants.constant($0, in: .anyNumber) }
      return constants.isAmong(indexed, readings) && isAmong(number.sql, list)
    }
    let rounded = list.filter(number.wouldRound)
    guard !rounded.isEmpty, let tieBreaker = dialect.tieBreaker(number.sql) else { return isAmong(number.sql, list) }
    let exact = list.filter { !number.wouldRound($0) }
    return isAmong(number.sql, exact) || isAmong(number.sql, rounded) && isAmong(tieBreaker, rounded)
  }

  /// `number > 1000`
  func compare(number: Scalar, _ inequality: Inequality, _ bound: QueryValue) -> SQLCondition {
    guard let constant = constants.constant(bound, in: number.storage) else {
      return compare(number, inequality, unheld: bound)
    }
    let limit = dialect.bind(constant)
    if number.wouldRound(bound), let tieBreaker = dialect.tieBreaker(number.sql) {
      return .atom("(\(number.sql), \(tieBreaker)) \(inequality) (\(limit), \(limit))")
    }
    let exact = SQLCondition.atom("\(number.sql) \(inequality) \(limit)")
    guard let indexed = number.indexed else { return exact }
    if bound.integer != nil { return .atom("\(indexed) \(inequality) \(limit)") }
    // The index may be a few doubles off, so it is asked for a little more.
    let isUpper = inequality.admits(.less)
    guard let furthest = isUpper ? bound.neighbours.last : bound.neighbours.first else { return exact }
    let widened: Inequality = isUpper ? .lessOrEqual : .greaterOrEqual
    return .atom("\(indexed) \(widened) \(dialect.bind(furthest))") && exact
  }

  /// Whether two scalars of one type are equal, and not nil.
  func isSame(_ left: Scalar, _ right: Scalar) -> SQLCondition {
    let (first, second) = pair(TypedRead(scalar: left), TypedRead(scalar: right))
    return .atom("\(first) = \(second)")
  }

  /// Two values of one type in one form, each NULL where it has another type.
  func pair(_ left: TypedRead, _ right: TypedRead) -> (Fragment, Fragment) {
    if left.scalar.type == .number, let numbers = pair(numbers: left, right) { return numbers }
    let areCutToMilliseconds = left.scalar.mayBeFinerThanDates || right.scalar.mayBeFinerThanDates
    guard left.scalar.storage == right.scalar.storage, !areCutToMilliseconds else {
      return (values.comparable(left), values.comparable(right))
    }
    return (left.isOfType.then(left.scalar.sql), right.isOfType.then(right.scalar.sql))
  }

  /// Whether a value is in the column `_value` of some rows.
  func isAmong(_ value: Fragment, valuesOf source: Fragment, areNumbers: Bool) -> SQLCondition {
    guard areNumbers else { return .atom("\(value) IN (SELECT _value FROM \(source))") }
    let columns = withTieBreaker(.primary("_value"))
    return .atom("\(withTieBreaker(value).grouped) IN (SELECT \(columns) FROM \(source))")
  }

  /// As ``ValueReader/comparable(_:)``, for a value that may meet a number which did not come from JSON.
  func mended(_ read: TypedRead) -> Fragment {
    var read = read
    read.scalar.sql = dialect.mended(read.scalar)
    return values.comparable(read)
  }

  /// Two numbers in forms that compare exactly. Nil if both are held alike.
  private func pair(numbers left: TypedRead, _ right: TypedRead) -> (Fragment, Fragment)? {
    let sides = [left.scalar, right.scalar]
    let mayDiffer = sides.contains(where: \.storage.mayBeDouble) && sides.contains { $0.storage != .double }
    guard mayDiffer || left.scalar.storage != right.scalar.storage else { return nil }
    let bothMayBeLarge = sides.allSatisfy { abs($0.constant ?? .infinity) >= 0x1p53 }
    guard mayDiffer, bothMayBeLarge else { return (mended(left), mended(right)) }
    return (withTieBreaker(mended(left)).grouped, withTieBreaker(mended(right)).grouped)
  }

  /// The fields of a row by which numbers compare.
  private func withTieBreaker(_ number: Fragment) -> Fragment {
    guard let tieBreaker = dialect.tieBreaker(number) else { return number }
    return "\(number), \(tieBreaker)"
  }

  /// One IN list for each SQL type, since a database with types would convert a mixed list to one of them.
  private func isAmongEachType(_ value: Fragment, _ list: [Constant]) -> SQLCondition {
    guard dialect.nativeTypes != nil else { return constants.isAmong(value, list) }
    var tests: [SQLCondition] = []
    var rest = list
    while let storage = rest.first?.storage {
      tests.append(constants.isAmong(value, rest.filter { $0.storage == storage }))
      rest.removeAll { $0.storage == storage }
    }
    return .any(of: tests)
  }

  /// An ordering against a bound that the number's storage cannot hold, such as 1.5 for a column of integers.
  private func compare(_ number: Scalar, _ inequality: Inequality, unheld bound: QueryValue) -> SQLCondition {
    guard number.storage == .double, let whole = bound.integer else {
      let limit = dialect.bind(Constant(.text(bound.json), .decimal))
      return .atom("\(number.sql) \(inequality) \(limit)")
    }
    // No double is this integer, so the nearest is compared with, and is itself on one side or the other.
    let nearest = Double(whole)
    let isUpper = inequality.admits(.less)
    let inclusive: Inequality = isUpper ? .lessOrEqual : .greaterOrEqual
    let exclusive: Inequality = isUpper ? .less : .greater
    let includesNearest = inequality.admits(Order(integer: whole, double: nearest).reversed)
    return .atom("\(number.sql) \(includesNearest ? inclusive : exclusive) \(dialect.bind(nearest))")
  }
}

extension Scalar {
  /// Whether this may be a column of doubles, and the constant an integer that would be rounded to meet it.
  fileprivate func wouldRound(_ constant: QueryValue) -> Bool {
    storage.mayBeDouble && storage != .double && constant.double.map(QueryValue.double) != constant
  }
}

extension QueryValue {
  /// This number and three doubles on each side, in order. No parser of decimals that we know misses by more than two.
  fileprivate var neighbours: [Double] {
    guard var number = double?.nextDown.nextDown.nextDown else { return [] }
    var neighbours: [Double] = []
    for _ in 0..<7 {
      if number.isFinite { neighbours.append(number) }
      number = number.nextUp
    }
    return neighbours
  }

  /// What a database may read this number as when JSON spells it.
  fileprivate var possibleReadings: [QueryValue] {
    guard integer == nil, let double, !DecimalDigits(double).isReadAlike else { return [self] }
    return neighbours.map(QueryValue.double)
  }
}
