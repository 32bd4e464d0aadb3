import WhereforeCore

// Arithmetic, which is done in doubles and gives nil for what is not finite, and the operations on bits.
extension ExpressionWriter {
  /// A value as a double, or null if it is no number. MongoDB would add whole numbers exactly.
  func number(in term: Term) -> MongoValue {
    if term.type == .number { return .op("$toDouble", term.value) }
    return bind(term) { .when(isOfType(.number, $0), .op("$toDouble", $0.value), else: .null) }
  }

  /// Null in the place of an infinity or NaN. To MongoDB, NaN and null are below every number.
  func finite(_ number: MongoValue) -> Term {
    let largest = Double.greatestFiniteMagnitude
    let checked = context.bind(number) { number in
      .when(.and([.op("$gte", number, .double(-largest)), .op("$lte", number, .double(largest))]), number, else: .null)
    }
    return Term(checked, .number)
  }

  func apply(_ function: MathFunction, to arguments: [ResolvedOperand]) -> Term {
    finite(unchecked(function, arguments))
  }

  func apply(_ function: BitFunction, to first: Term, _ second: Term) -> Term {
    let value = wholeNumber(in: first)
    switch function {
    case .bitwiseAnd: return Term(.op("$bitAnd", value, wholeNumber(in: second)), .number)
    case .bitwiseOr: return Term(.op("$bitOr", value, wholeNumber(in: second)), .number)
    case .bitwiseXor: return Term(.op("$bitXor", value, wholeNumber(in: second)), .number)
    case .complement: return Term(.op("$bitNot", value), .number)
    case .shiftLeft, .shiftRight:
      let shifted = context.bind(value, wholeNumber(in: second)) { value, places in
        // A negative count shifts the other way.
        let goesLeft = MongoValue.compare(places, function == .shiftLeft ? .greater : .less, 0)
        let moved = context.bind(.op("$abs", .op("$max", places, -64))) { count in
          .when(goesLeft, shiftedLeft(value, by: count), else: shiftedRight(value, by: count))
        }
        return .when(.and([value.isNotNil, places.isNotNil]), moved, else: .null)
      }
      return Term(shifted, .number)
    }
  }

  /// A value as a 64-bit integer, or null if it is not exactly one.
  func wholeNumber(in term: Term) -> MongoValue {
    bind(term) { term in
      let converted = term.value.converted(to: "long")
      return .when(.and([isOfType(.number, term), converted.equals(term.value)]), converted, else: .null)
    }
  }

  /// A bound number without its fraction.
  func truncated(_ number: MongoValue) -> MongoValue {
    .when(.op("$lt", number, 0), .op("$ceil", number), else: .op("$floor", number))
  }

  /// The result, which may not be finite. Each operator gives null for null.
  private func unchecked(_ function: MathFunction, _ arguments: [ResolvedOperand]) -> MongoValue {
    // What is not finite stays so through these, so a chain of them is checked once.
    let keepsOverflow = [.add, .subtract, .multiply, .negate, .absolute].contains(function)
    let numbers = arguments.map { argument -> MongoValue in
      if keepsOverflow, case .call(.math(let inner), let innerArguments) = argument {
        return context.nested(.clause) { unchecked(inner, innerArguments) } ?? .null
      }
      return argument.constant?.double.map(MongoValue.double) ?? number(in: term(argument))
    }
    guard let x = numbers.first, let y = numbers.last else { return .null }
    switch function {
    case .add: return inOrder("$add", x, y)
    case .subtract: return .op("$subtract", x, y)
    case .multiply: return inOrder("$multiply", x, y)
    case .divide: return context.bind(y) { .when($0.equals(0), .null, else: .op("$divide", x, $0)) }
    case .modulus: return context.bind(y) { .when($0.equals(0), .null, else: .op("$mod", .op("$toDouble", x), $0)) }
    case .power:
      return context.bind(x, y) { x, y in .when(.and([x.equals(0), .op("$lt", y, 0)]), .null, else: .op("$pow", x, y)) }
    case .negate: return .op("$subtract", 0, x)
    case .absolute: return .op("$abs", x)
    case .squareRoot: return context.bind(x) { .when(.op("$gte", $0, 0), .op("$sqrt", $0), else: .null) }
    case .commonLogarithm: return context.bind(x) { .when(.op("$gt", $0, 0), .op("$log10", $0), else: .null) }
    case .naturalLogarithm: return context.bind(x) { .when(.op("$gt", $0, 0), .op("$ln", $0), else: .null) }
    case .exponential: return .op("$exp", x)
    case .floor: return .op("$floor", x)
    case .ceiling: return .op("$ceil", x)
    case .truncate: return context.bind(x, truncated)
    case .kilometers: return inOrder("$multiply", x, 1000)
    case .radians: return inOrder("$multiply", x, .double(GeoDistance.metersPerRadian))
    case .miles:
      return .op(
        "$divide", inOrder("$multiply", x, .double(GeoDistance.metersPerRadian)), .double(GeoDistance.milesPerRadian))
    }
  }

  /// MongoDB regroups a sum of sums, or a product of products, which changes how it rounds. A conversion stops that.
  private func inOrder(_ name: String, _ x: MongoValue, _ y: MongoValue) -> MongoValue {
    func sealed(_ operand: MongoValue) -> MongoValue { operand[name] == nil ? operand : .op("$toDouble", operand) }
    return .op(name, sealed(x), sealed(y))
  }

  private func shiftedLeft(_ value: MongoValue, by count: MongoValue) -> MongoValue {
    // The bits that stay below the sign are multiplied, and the one that becomes the sign is added.
    let shifted = context.bind(powerOfTwo(.op("$subtract", 63, count))) { signBit in
      let low = MongoValue.op("$bitAnd", value, .op("$subtract", signBit, 1))
      let sign = MongoValue.when(MongoValue.op("$bitAnd", value, signBit).equals(0), 0, else: .integer(.min))
      return .op("$bitOr", .op("$multiply", low, powerOfTwo(.op("$min", count, 62))), sign)
    }
    return .when(.op("$gt", count, 63), 0, else: shifted)
  }

  private func shiftedRight(_ value: MongoValue, by count: MongoValue) -> MongoValue {
    // A decimal holds every 64-bit integer, and this division leaves nothing over.
    let shifted = context.bind(powerOfTwo(count)) { divisor in
      .op("$toLong", .op("$divide", .op("$toDecimal", .op("$bitAnd", value, .op("$subtract", 0, divisor))), divisor))
    }
    return .when(.op("$gt", count, 62), .when(.op("$lt", value, 0), -1, else: 0), else: shifted)
  }

  private func powerOfTwo(_ exponent: MongoValue) -> MongoValue { .op("$pow", .op("$toLong", 2), exponent) }
}
