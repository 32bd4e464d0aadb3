import WhereforeCore

/// Writes a step of a key path that Foundation answers with a method, as `Accessor.apply` does: `price.doubleValue`.
struct AccessorWriter: ContextWriter {
  let context: SQLContext
  /// The instant that `timeIntervalSinceNow` counts from.
  var now = Timestamp(milliseconds: 0)
  private var casts: CastWriter { CastWriter(context: context) }
  private var arithmetic: ArithmeticWriter { ArithmeticWriter(context: context) }
  private var aggregates: AggregateWriter { AggregateWriter(context: context) }
  private var text: TextWriter { TextWriter(context: context) }

  /// An accessor that is not about collections is applied to each element of an array: `names.length`.
  func apply(_ accessor: Accessor, to value: SQLValue) -> SQLValue {
    if accessor.readsCollection || accessor == .itself || value.isUntyped { return read(accessor, of: value) }
    return cases.map(value) { value in
      let isArray = types.isArray(value)
      if isArray.isNever { return read(accessor, of: value) }
      let each = SQLValue.series(Series(presence: isArray) { rows(reading: accessor, ofEachIn: value) })
      if value.type == .array { return each }
      return .choice(isArray, each, otherwise: read(accessor, of: value))
    }
  }

  private func rows(reading accessor: Accessor, ofEachIn array: SQLValue) -> Rows {
    var rows = containers.elements(of: array) ?? json.spread(json.node(of: array))
    rows.element = read(accessor, of: rows.element)
    rows.precondition = .always
    return rows
  }

  /// The accessor on one value, which is not opened if it is an array.
  func read(_ accessor: Accessor, of value: SQLValue) -> SQLValue {
    switch accessor {
    case .itself: value
    case .count: .choice(types.isArray(value.asJSON(.array)), aggregates.apply(.count, to: value), otherwise: .missing)
    case .firstObject: containers.element(0, of: value)
    case .lastObject: containers.lastElement(of: value)
    case .length: text.apply(.length, to: value)
    case .lowercaseString: text.apply(.lowercase, to: value)
    case .uppercaseString: text.apply(.uppercase, to: value)
    case .boolValue, .doubleValue, .stringValue, .uuidString, .objectiveCUUIDString, .absoluteString:
      cases.map(value) { converted($0, by: accessor) }
    case .intValue, .integerValue, .shortValue, .longValue, .longLongValue, .int16Value, .int32Value, .int64Value,
      .unsignedIntValue, .unsignedIntegerValue, .unsignedLongValue, .unsignedLongLongValue:
      wholePart(of: value)
    case .timeIntervalSince1970: casts.seconds(from: Timestamp(milliseconds: 0), to: value)
    case .timeIntervalSinceReferenceDate: casts.seconds(from: Timestamp(milliseconds: Timestamp.startOf2001), to: value)
    case .timeIntervalSinceNow: casts.seconds(from: now, to: value)
    case .capitalizedString, .floatValue: unwritable(accessor, of: value)
    }
  }

  /// An integer is kept as it is, since a double could not hold all of its digits.
  private func wholePart(of value: SQLValue) -> SQLValue {
    if value.type == .string, let id = value.integerId { return .scalar(id) }
    let number = cases.map(value) { converted($0, by: .doubleValue) }
    let isWhole = arithmetic.wholeNumber(number).map(SQLCondition.isNotNull) ?? .never
    return .choice(isWhole, number, otherwise: arithmetic.apply(.truncate, number, number))
  }

  /// An accessor that SQL cannot work out. The statement stops on a value that has it.
  private func unwritable(_ accessor: Accessor, of value: SQLValue) -> SQLValue {
    // A NULL of the result's type, since whatever read a missing value would leave the stop out with it.
    let unknown: SQLValue =
      if accessor.result == .string {
        .string(dialect.cast(.null, to: .text))
      } else {
        .number(dialect.cast(.null, to: .double), mayOverflow: false)
      }
    return .checking(stop(ifAnyOf: accessor.owners, value, under: accessor), unknown)
  }

  /// A value of the accessor's own type as it is. A Boolean and a number convert to each other, but no string does.
  private func converted(_ value: SQLValue, by accessor: Accessor) -> SQLValue {
    guard let type = accessor.result?.valueType, value.type != type, !value.isUntyped else { return value }
    var converted = SQLValue.missing
    if type == .boolean, let number = arithmetic.double(value) {
      converted = .scalar(Scalar(.primary("(\(number.grouped) <> 0)"), .boolean, .boolean))
    } else if type == .number, values.read(value, as: .boolean) != nil {
      let bits: [(SQLCondition, Fragment)] = [
        (comparer.isAmong(value, [true]), .primary("1")), (comparer.isAmong(value, [false]), .zero),
      ]
      converted = .integer(SQLCondition.first(of: bits, otherwise: nil))
    }
    let unconvertible = accessor.owners.filter { ($0 == .string) != (type == .string) }
    let stop = stop(ifAnyOf: unconvertible, value, under: accessor)
    return .checking(stop, .choice(has(type, value), value, otherwise: converted))
  }

  private func has(_ type: ValueType, _ value: SQLValue) -> SQLCondition {
    cases.holds(for: value) { value in
      guard let read = values.read(value, as: type) else { return .never }
      return read.isOfType && types.isNil(value).negated
    }
  }

  private func stop(ifAnyOf owners: [ValueType], _ value: SQLValue, under accessor: Accessor) -> SQLCondition {
    let phrases = owners.map(\.phrase).joined(separator: " or ")
    let isCertain = value.isUntyped || value.type.map(owners.contains) == true
    let isOwner: SQLCondition = isCertain ? .always : .any(of: owners.map { has($0, value) })
    return stops.stop(if: isOwner, because: "it cannot work out \(accessor.rawValue) of \(phrases)")
  }
}
