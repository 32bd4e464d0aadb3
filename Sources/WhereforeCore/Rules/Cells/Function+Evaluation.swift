extension Function {
  /// The result for one or two arguments. An argument of the wrong type gives nil.
  package func apply(_ x: Cell, _ y: Cell, in arena: inout Arena) -> Cell {
    switch self {
    case .math(let function): function.apply(x, y)
    case .bits(let function): function.apply(x, y)
    case .aggregate(let function): function.apply(x.elements(in: &arena), in: &arena)
    case .text(let function): function.apply(x, in: &arena)
    case .geo(let function): function.apply(x, y)
    case .collection(let function): function.apply(x, y, in: &arena)
    case .accessor(let accessor): accessor.apply(to: x, now: y, in: &arena)
    case .element: element(of: x, at: y)
    case .lastElement: if case .array(let elements) = x { elements.last ?? .null } else { .null }
    case .dateSince2001: date(secondsSince2001: x)
    case .number: number(from: x, in: &arena)
    }
  }

  private func number(from value: Cell, in arena: inout Arena) -> Cell {
    guard !value.isArray else { return .null }
    let conversion: Accessor = value.type == .date ? .timeIntervalSinceReferenceDate : .doubleValue
    return conversion.apply(to: value, now: .null, in: &arena)
  }

  private func date(secondsSince2001 value: Cell) -> Cell {
    if value.type == .date { return value }
    guard let seconds = value.number, let date = Timestamp(secondsSince2001: seconds) else { return .null }
    return .date(date.milliseconds)
  }

  /// The result for constants.
  package func apply(to arguments: [QueryValue]) -> QueryValue {
    Arena.withTemporary { arena in
      let cells = arguments.map { Cell(constant: $0, in: &arena) }
      return QueryValue(apply(cells.first ?? .null, cells.last ?? .null, in: &arena))
    }
  }

  private func element(of collection: Cell, at position: Cell) -> Cell {
    if case .string(let key) = position { return collection.member(named: key) }
    guard case .array(let elements) = collection, let index = position.wholeNumber.flatMap(Int.init(exactly:)),
      elements.indices.contains(index)
    else { return .null }
    return elements[index]
  }
}

extension TextFunction {
  package func apply(_ value: Cell, in arena: inout Arena) -> Cell {
    guard case .string(let text) = value else { return .null }
    return switch self {
    case .length: .integer(Int64(text.count { !$0.isContinuation }))
    case .lowercase: .string(changingCase(of: text, toUpper: false, in: &arena))
    case .uppercase: .string(changingCase(of: text, toUpper: true, in: &arena))
    }
  }

  private func changingCase(of text: Bytes, toUpper: Bool, in arena: inout Arena) -> Bytes {
    guard text.allSatisfy(UTF8.isASCII) else {
      return arena.store(text: toUpper ? text.text.uppercased() : text.text.lowercased())
    }
    // An ASCII letter's two cases differ in this one bit.
    let lowercaseBit: UInt8 = 0x20
    return arena.map(text) { byte, _ in
      guard byte.isLetter else { return byte }
      return toUpper ? byte & ~lowercaseBit : byte | lowercaseBit
    }
  }
}

extension GeoFunction {
  fileprivate func apply(_ x: Cell, _ y: Cell) -> Cell {
    switch self {
    case .point: Coordinate(latitude: x, longitude: y).map(Cell.point) ?? .null
    case .distance: distance(x, y)
    }
  }

  private func distance(_ x: Cell, _ y: Cell) -> Cell {
    guard case .point(let from) = x, case .point(let to) = y else { return .null }
    return .double(SphericalCircle(center: to, radius: .radians(0)).angle(to: from) * GeoDistance.metersPerRadian)
  }
}

extension MathFunction {
  fileprivate func apply(_ x: Cell, _ y: Cell) -> Cell {
    switch self {
    case .add: arithmetic(x, y, +)
    case .subtract: arithmetic(x, y, -)
    case .multiply: arithmetic(x, y, *)
    case .divide: arithmetic(x, y, /)
    case .modulus: arithmetic(x, y) { $0.truncatingRemainder(dividingBy: $1) }
    case .power: arithmetic(x, y, Platform.power)
    case .negate: arithmetic(x, -)
    case .absolute: arithmetic(x, abs)
    case .squareRoot: arithmetic(x) { $0.squareRoot() }
    case .commonLogarithm: arithmetic(x, Platform.commonLogarithm)
    case .naturalLogarithm: arithmetic(x, Platform.naturalLogarithm)
    case .exponential: arithmetic(x, Platform.exponential)
    case .floor: arithmetic(x) { $0.rounded(.down) }
    case .ceiling: arithmetic(x) { $0.rounded(.up) }
    case .truncate: arithmetic(x) { $0.rounded(.towardZero) }
    case .kilometers: arithmetic(x) { $0 * 1000 }
    case .miles: arithmetic(x) { $0 * GeoDistance.metersPerRadian / GeoDistance.milesPerRadian }
    case .radians: arithmetic(x) { $0 * GeoDistance.metersPerRadian }
    }
  }

  private func arithmetic(_ x: Cell, _ operation: (Double) -> Double) -> Cell { Cell(finite: x.number.map(operation)) }

  private func arithmetic(_ x: Cell, _ y: Cell, _ operation: (Double, Double) -> Double) -> Cell {
    if let x = x.number, let y = y.number { Cell(finite: operation(x, y)) } else { .null }
  }
}

extension BitFunction {
  fileprivate func apply(_ x: Cell, _ y: Cell) -> Cell {
    switch self {
    case .bitwiseAnd: bits(x, y, &)
    case .bitwiseOr: bits(x, y, |)
    case .bitwiseXor: bits(x, y, ^)
    case .shiftLeft: bits(x, y, <<)
    case .shiftRight: bits(x, y, >>)
    case .complement: bits(x, .integer(-1), ^)
    }
  }

  private func bits(_ x: Cell, _ y: Cell, _ operation: (Int64, Int64) -> Int64) -> Cell {
    if let x = x.wholeNumber, let y = y.wholeNumber { .integer(operation(x, y)) } else { .null }
  }
}

extension AggregateFunction {
  fileprivate func apply(_ elements: UnsafeBufferPointer<Cell>, in arena: inout Arena) -> Cell {
    switch self {
    case .count: .integer(Int64(elements.count))
    case .sum: Cell(finite: Aggregate.total(elements).sum)
    case .average: Cell(finite: Aggregate.mean(elements))
    case .minimum: Aggregate.extreme(elements, .less)
    case .maximum: Aggregate.extreme(elements, .greater)
    case .median: Cell(finite: Aggregate.median(elements, in: &arena))
    case .mode: .array(Aggregate.modes(elements, in: &arena))
    case .standardDeviation: Cell(finite: Aggregate.standardDeviation(elements))
    }
  }
}
