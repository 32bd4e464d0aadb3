import WhereforeCore

// Arithmetic in doubles, bit operations in 64-bit integers, and aggregates.
extension SQLWriter {
  /// The value as a double, and NULL if it is not a number.
  func double(_ datum: Datum) -> Fragment? {
    value(of: datum) { datum in
      read(datum, as: .number).map { reading in
        let scalar = reading.scalar
        if let constant = scalar.constant { return engine.bind(constant) }
        return reading.isOfType.then(scalar.storage == .double ? scalar.sql : engine.cast(scalar.sql, to: .double))
      }
    }
  }

  /// The value as an integer, and NULL unless it is a whole number that fits in 64 bits.
  func wholeNumber(_ datum: Datum) -> Fragment? {
    value(of: datum) { datum in
      read(datum, as: .number).map { reading in
        let x = common(reading)
        let fits: Fragment = "\(x) = trunc(\(x)) AND \(x) >= -9223372036854775808 AND \(x) < 9223372036854775808"
        return (reading.scalar.storage == .integer ? Truth.always : .atom(fits)).then(engine.cast(x, to: .integer))
      }
    }
  }

  func arithmetic(_ function: MathFunction, _ left: Datum, _ right: Datum, isGuarded: Bool) -> Datum {
    func combine(_ x: Fragment, _ operation: MathFunction, _ y: Fragment) -> Fragment {
      if isGuarded, let guarded = engine.guarded(operation, x, y) { return guarded }
      return switch operation {
      case .add: "\(x) + \(y)"
      case .subtract: "\(x) - \(y)"
      case .multiply: "\(x) * \(y)"
      default: "\(x) / nullif(\(y), 0)"
      }
    }
    // An infinity stays one, or becomes NULL, through these; so it is enough to look for it at the end.
    let keepsInfinity = [.add, .subtract, .multiply, .negate, .absolute].contains(function)
    func operand(_ datum: Datum) -> Fragment? {
      if keepsInfinity, case .scalar(let scalar) = datum, scalar.mayOverflow { return scalar.sql.grouped }
      return double(datum)?.grouped
    }
    guard let x = operand(left), let y = function.arity == 1 ? x : operand(right) else { return .missing }
    let metersPerRadian = engine.bind(GeoDistance.metersPerRadian)
    let sql: Fragment =
      switch function {
      case .add, .subtract, .multiply, .divide: combine(x, function, y)
      case .negate: "(- \(x))"
      case .absolute: "abs(\(x))"
      case .floor: "floor(\(x))"
      case .ceiling: "ceil(\(x))"
      case .truncate: "trunc(\(x))"
      case .kilometers: combine(x, .multiply, "1000")
      case .miles: combine(combine(x, .multiply, metersPerRadian), .divide, engine.bind(GeoDistance.milesPerRadian))
      case .radians: combine(x, .multiply, metersPerRadian)
      case .modulus: engine.apply(.modulus, x, y)
      case .power: engine.apply(.power, x, y)
      case .squareRoot: engine.apply(.squareRoot, x, y)
      case .commonLogarithm: engine.apply(.commonLogarithm, x, y)
      case .naturalLogarithm: engine.apply(.naturalLogarithm, x, y)
      case .exponential: engine.apply(.exponential, x, y)
      }
    let isBounded = [.modulus, .floor, .ceiling, .truncate, .squareRoot].contains(function)
    return .number(sql, mayOverflow: !isBounded)
  }

  func bits(_ function: BitFunction, _ left: Datum, _ right: Datum) -> Datum {
    guard let x = wholeNumber(left)?.grouped, let y = function.arity == 1 ? x : wholeNumber(right)?.grouped else {
      return .missing
    }
    let sql: Fragment =
      switch function {
      case .bitwiseAnd: "\(x) & \(y)"
      case .bitwiseOr: "\(x) | \(y)"
      case .complement: "~ \(x)"
      case .bitwiseXor: engine.apply(.bitwiseXor, x, y)
      case .shiftLeft: engine.apply(.shiftLeft, x, y)
      case .shiftRight: engine.apply(.shiftRight, x, y)
      }
    return .scalar(Scalar(sql.grouped, .number, .integer))
  }

  func date(secondsSince2001 seconds: Datum) -> Datum {
    refuse("SQL cannot cast a key to a date; compare the key with a number instead.")
    return .missing
  }

  func count(of datum: Datum) -> Datum {
    let count = value(of: datum.asJSON(.array)) { datum in
      if case .series(let series) = datum, series.origin.isCountedByRows { return self.count(ofArray: datum) }
      let isSingle = datum.type == .array ? .never : isNil(datum).negated
      return Truth.first(of: [(isArray(datum), self.count(ofArray: datum)), (isSingle, "1")], otherwise: "0")
    }
    var scalar = Scalar(count ?? "0", .number, .integer)
    scalar.isNeverNull = true
    return .scalar(scalar)
  }

  func aggregate(_ function: AggregateFunction, of datum: Datum, mayLeaveRange: Bool) -> Datum {
    switch function {
    case .count: count(of: datum)
    case .sum, .average, .median, .standardDeviation: summary(function, of: datum, mayLeaveRange: mayLeaveRange)
    case .minimum, .maximum: extreme(of: datum, isGreatest: function == .maximum)
    case .mode: modes(of: datum)
    }
  }

  private func summary(_ function: AggregateFunction, of datum: Datum, mayLeaveRange: Bool) -> Datum {
    if mayLeaveRange, engine.traits.failsOutOfRange {
      refuse("\(engine.traits.name) would fail on an aggregate of numbers so large or small.", as: .targetLimit)
    }
    let sql = value(of: datum) { datum in
      guard let (rows, x) = numbers(in: datum) else { return function == .sum ? engine.cast("0", to: .double) : nil }
      let alias = newAlias()
      switch function {
      case .sum: return rows.select("coalesce(sum(\(x)), \(engine.cast("0", to: .double)))")
      case .average: return rows.select("sum(\(x)) / count(*)")
      case .median:
        let ranked = rows.select(
          "\(x) AS _x, row_number() OVER (ORDER BY \(x)) - 1 AS _place, count(*) OVER () AS _count")
        let isMiddle: Fragment = "_place IN ((_count - 1) / 2, _count / 2)"
        return "(SELECT min(_x) / 2 + max(_x) / 2 FROM \(ranked) AS \(alias) WHERE \(isMiddle))"
      default:
        let offsets = rows.select("\(x) - sum(\(x)) OVER () / count(*) OVER () AS _x")
        return "(SELECT sqrt(sum(_x * _x) / count(*)) FROM \(offsets) AS \(alias))"
      }
    }
    return sql.map { .number($0, mayOverflow: true) } ?? .missing
  }

  func modes(of datum: Datum) -> Datum {
    map(datum) { datum in
      .series(
        Series { [self] in
          let alias = newAlias()
          let ranked = numbers(in: datum).map { rows, x in
            rows.select("\(x) AS _x, rank() OVER (ORDER BY count(*) DESC) AS _rank", " GROUP BY 1")
          }
          return Rows(
            source: ranked ?? "(SELECT 0 AS _x, 0 AS _rank)", alias: alias,
            element: .number("\(alias)._x", mayOverflow: false), position: "\(alias)._x",
            filter: .atom("\(alias)._rank = 1"))
        })
    }
  }

  /// The least or greatest item that is not nil, in the order that sorts results.
  func extreme(of datum: Datum, isGreatest: Bool) -> Datum {
    map(datum) { datum in
      guard var rows = items(of: datum) else { return .missing }
      rows.filter = rows.filter && isNil(rows.element).negated
      return .fetched(rows.row(orderedBy: "\(rank(of: rows.element))\(isGreatest ? " DESC" : ""), \(rows.order())"))
    }
  }

  private func numbers(in datum: Datum) -> (rows: Rows, number: Fragment)? {
    guard var rows = items(of: datum), let number = double(rows.element) else { return nil }
    rows.filter = rows.filter && Truth.isNull(number).negated
    return (rows, number)
  }
}
