import WhereforeCore

// Most releases read a few decimals, such as 41.001417, as the double beside the nearest. Which they are depends on the
// release and the build, and one build may even read JSON and literals differently.
extension SQLite {
  /// A decimal that is compared with one in stored JSON.
  func bind(decimal text: String) -> Fragment {
    if let number = Double(text), DecimalDigits(number).isReadAlike { return .bound(.real(number)) }
    // Whatever the parser makes of the stored decimal, it makes of this one too.
    return .primary("(\(respelled(bind(text))) ->> '$')")
  }

  func asIfStored(_ number: Double) -> Scalar {
    if DecimalDigits(number).isReadAlike { return operand(number) }
    return Scalar(bind(decimal: number.description), .number, .decimal)
  }

  func literal(_ number: Double) -> String {
    let digits = DecimalDigits(number)
    if digits.isReadAlike { return number.literal }
    guard digits.isShort else { return "(\(number.binary.whole) * pow(2, \(number.binary.exponent)))" }
    let symbol = digits.exponent < 0 ? "/" : "*"
    return "(\(digits.whole) \(symbol) 1e\(abs(digits.exponent)))"
  }

  /// The list is a JSON array. A double is in it as a whole number and a power of two, which no parser can misread.
  func membership(inPacked constants: [Constant]) -> Fragment? {
    if case .blob = constants.first?.value { return membership(amongBlobs: constants) }
    var column: Fragment = "value"
    let items = constants.map { constant in
      let value = constant.value.value
      guard constant.storage != .decimal else { return value.string ?? value.json }
      guard case .real(let number) = constant.value else { return value.json }
      column = "iif(type = 'array', (value ->> 0) * pow(2, value ->> 1), value)"
      return "[\(number.binary.whole),\(number.binary.exponent)]"
    }
    let list = bind("[" + items.joined(separator: ",") + "]")
    let json = constants.first?.storage == .decimal ? respelled(list) : list
    return "IN (SELECT \(column) FROM json_each(\(json)))"
  }

  /// JSON cannot hold a blob, so all are bound as one, and the JSON has the place and the length of each.
  private func membership(amongBlobs constants: [Constant]) -> Fragment {
    var joined: [UInt8] = []
    var places: [[Int]] = []
    for case .blob(let bytes) in constants.map(\.value) {
      places.append([joined.count + 1, bytes.count])
      joined += bytes
    }
    return
      "IN (SELECT substr(\(.bound(.blob(joined))), value ->> 0, value ->> 1) FROM json_each(\(bind(places.queryValue.json))))"
  }

  /// A real has digits enough for any exact parser, which is quicker than finding the fewest.
  func json(ofExactNumber number: Scalar) -> Fragment {
    if number.storage == .integer { return number.sql }
    return .primary("iif(typeof(\(number.sql)) = 'real', printf('%!.18e', \(mended(number))), \(number.sql))")
  }

  /// The same JSON, in which each decimal is read as the nearest double if that can be arranged.
  func respelled(_ json: Fragment) -> Fragment {
    decimals == .respelled ? .primary("\(function: .json)(\(json))") : json
  }

  /// A decimal of 15 digits at most is worked out again from them. That is slow, so it is spared where the number is
  /// whole, or is already the double for a decimal of seven places.
  func mended(_ scalar: Scalar) -> Fragment {
    guard decimals == .unknown, scalar.storage == .decimal else { return scalar.sql }
    let isDoubtful: Fragment =
      "_x <> round(_x) AND abs(_x) BETWEEN 1e-4 AND 1e14 AND (round(_x * 1e7) / 1e7 <> _x OR abs(_x) > 1e7)"
    let mended: Fragment = "iif(\(isDoubtful) AND \(isShort("_x")), \(valueOfDigits("_x")), _x)"
    return select(mended, given: "\(scalar.sql) AS _x")
  }

  /// The JSON functions would keep only 15 digits, and `quote` checks its digits with the parser of literals.
  func json(ofNumber number: Fragment) -> Fragment {
    guard decimals == .unknown else { return .primary("\(function: .json)(\(number))") }
    let real = json(ofReal: "_x", isShort: "\(isShort("_x")) OR \(valueOfDigits("_x")) = _x")
    return select("iif(typeof(_x) = 'real', \(real), lower(quote(_x)))", given: "\(number) AS _x")
  }

  /// JSON that is read as a real which itself came from JSON.
  func json(ofParsedReal real: Fragment) -> Fragment {
    decimals == .unknown ? json(ofReal: real, isShort: isShort(real)) : json(ofNumber: real)
  }

  private func json(ofReal real: Fragment, isShort: Fragment) -> Fragment {
    .primary("printf(iif(\(isShort), '%!.15g', '%!.18e'), \(real))")
  }

  /// Whether a real is what the parser makes of its first 15 digits.
  private func isShort(_ real: Fragment) -> Fragment { "\(digits(real)) ->> '$' = \(real)" }

  /// The double nearest to those digits, if they need no exponent. Every release reads 1e0 to 1e22 exactly.
  private func valueOfDigits(_ real: Fragment) -> Fragment {
    let text = digits(real)
    return "replace(\(text), '.', '') / printf('1e%d', length(\(text)) - instr(\(text), '.'))"
  }

  private func digits(_ real: Fragment) -> Fragment { "printf('%!.15g', \(real))" }

  /// A cast does what `trunc` would within this range, and needs none of the optional math functions.
  func isInteger(_ x: Fragment) -> SQLCondition {
    .atom("\(x) = \(cast(x, to: .integer)) AND \(x) >= -9223372036854775808 AND \(x) < 9223372036854775808")
  }

  func finite(_ number: Fragment) -> Fragment { .primary("nullif(nullif(\(number), 9e999), -9e999)") }
  func atMostOne(_ number: Fragment) -> Fragment { .primary("min(\(number), 1.0)") }

  func apply(_ function: DialectFunction, _ x: Fragment, _ y: Fragment) -> Fragment {
    switch function {
    case .modulus: .primary("mod(\(x), \(y))")
    case .power: .primary("pow(\(x), \(y))")
    case .squareRoot: .primary("sqrt(\(x))")
    case .commonLogarithm where decimals != .unknown: .primary("\(function: .commonLogarithm)(\(x))")
    // Some versions divide by ln(10), which misses the powers of ten.
    case .commonLogarithm: .primary("iif(pow(10, round(log10(\(x)))) = \(x), round(log10(\(x))), log10(\(x)))")
    case .naturalLogarithm: .primary("ln(\(x))")
    case .exponential: .primary("exp(\(x))")
    case .bitwiseXor: "(\(x) | \(y)) & ~(\(x) & \(y))"
    case .shiftLeft: "\(x) << \(y)"
    case .shiftRight: "\(x) >> \(y)"
    }
  }

  /// Each number is 23 characters: a whole number and a power of two. `_sum` is there if no order could change it.
  var packingColumns: Fragment {
    let exponent: Fragment = "max(floor(log2(abs(_x))) - 54, -1074)"
    return """
      CAST(group_concat(printf('%18d%5d', _x / pow(2, \(exponent)), \(exponent)), '') AS BLOB) AS _packed, \
      iif(total(_x <> floor(_x)) = 0 AND total(abs(_x)) < 9e15, total(_x), NULL) AS _sum
      """
  }

  /// Since 3.43 `sum` makes up for its rounding. Each step copies `_ahead`, so that holds only 100 numbers at a time.
  func total(of addend: ((Fragment) -> Fragment)?) -> Fragment {
    let number: Fragment = "substr(_ahead, 1, 18) * pow(2, 0 + substr(_ahead, 19, 5))"
    let steps: Fragment = """
      (WITH RECURSIVE _0(_done, _total, _ahead) AS (SELECT 0, 0.0, substr(_packed, 1, 2300) \
      UNION ALL SELECT _done + 1, _total + \((addend?(number) ?? number).grouped), \
      iif(_done % 100 < 99, substr(_ahead, 24), substr(_packed, 23 * _done + 24, 2300)) FROM _0 WHERE _done < _count) \
      SELECT _total FROM _0 WHERE _done = _count)
      """
    return addend == nil ? .primary("coalesce(_sum, \(steps))") : .primary(steps)
  }
}

extension DecimalDigits {
  /// Whether every SQLite reads the decimal as this double. Some round twice, which goes wrong for a decimal that lies
  /// almost halfway between two doubles.
  var isReadAlike: Bool {
    guard isShort else { return false }
    var scale = 1.0
    for _ in 0..<exponent.magnitude { scale *= 10 }
    let digits = Double(whole)
    // A fused multiply-add gives the distance from the decimal to the double without rounding the product.
    let error = exponent < 0 ? (-digits).addingProduct(number, scale) / scale : (-number).addingProduct(digits, scale)
    return abs(error) <= abs(number).nextDown.ulp * 31 / 64
  }
}
