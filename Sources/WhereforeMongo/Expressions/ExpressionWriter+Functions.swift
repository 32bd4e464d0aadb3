import WhereforeCore

// Calls: subscripts, conversions and Foundation's accessors, and the way to each other family.
extension ExpressionWriter {
  func call(_ function: Function, _ arguments: [ResolvedOperand]) -> Term {
    if case .math(let function) = function { return apply(function, to: arguments) }
    if case .geo(let function) = function { return apply(function, to: arguments) }
    let terms = arguments.map(term)
    return apply(
      function, to: terms.first ?? .null, terms.dropFirst().first ?? .null, constant: arguments.last?.constant)
  }

  /// `constant` is the last argument, if that is known.
  @inline(never) private func apply(_ function: Function, to first: Term, _ second: Term, constant: QueryValue?) -> Term
  {
    switch function {
    case .math, .geo: return .null
    case .bits(let function): return apply(function, to: first, second)
    case .aggregate(let function): return apply(function, to: first)
    case .text(let function): return apply(function, to: first)
    case .collection(let function): return apply(function, to: first, second)
    case .accessor(let accessor): return apply(accessor, to: first, now: constant?.date)
    case .element:
      if let key = constant?.string { return read(PathKey(ExactString(key)), from: first) }
      return element(of: first, at: second)
    case .lastElement: return end("$last", of: first)
    case .dateSince2001: return Term(bind(first, date(fromSecondsSince2001:)), .date)
    case .number:
      let number = bind(first) { term in
        let seconds = read(.timeIntervalSinceReferenceDate, of: term, now: nil)
        return .when(isOfType(.date, term), seconds.value, else: read(.doubleValue, of: term, now: nil).value)
      }
      return Term(number, .number)
    }
  }

  private func end(_ name: String, of array: Term) -> Term {
    array.member(bind(array) { .when(isOfType(.array, $0), MongoValue.op(name, $0.value).orNull, else: .null) })
  }

  private func element(of collection: Term, at position: Term) -> Term {
    let value = bind(collection, position) { collection, position in
      let element = context.bind(wholeNumber(in: position)) { index in
        let isInside = MongoValue.and([.op("$gte", index, 0), .op("$lt", index, .op("$size", collection.value))])
        return .when(isInside, .op("$arrayElemAt", collection.value, index), else: .null)
      }
      let other = bind(asText(position)) { key in
        .when(isOfType(.string, key), member(named: key.value, of: collection), else: .null)
      }
      return .when(isOfType(.array, collection), element, else: other)
    }
    return position.type == .number || collection.type == .array ? collection.member(value) : Term(value)
  }

  /// The value under a key that is known only when the command runs.
  private func member(named name: MongoValue, of term: Term) -> MongoValue {
    let entries = context.filter(.op("$objectToArray", term.value)) { $0.field("k").equals(name) }
    let value = MongoValue.op("$first", context.map(entries) { $0.field("v") })
    let isCoordinate = MongoValue.and([isOfType(.point, term), .op("$in", name, ["latitude", "longitude"])])
    let own = MongoValue.when(.or([isOfType(.object, term), isCoordinate]), value, else: .missing)
    return .when(
      isOfType(.pointer, term), context.stop(because: "a computed key would be read through a pointer"), else: own)
  }

  private func date(fromSecondsSince2001 term: Term) -> MongoValue {
    let date = context.bind(.op("$multiply", number(in: term), 1000)) { exact in
      // A half rounds away from zero, where `$round` would take the even neighbour.
      let rounded = context.bind(truncated(exact)) { whole in
        .op("$add", whole, context.bind(.op("$multiply", .op("$subtract", exact, whole), 2), truncated))
      }
      return context.bind(.op("$add", .op("$toDouble", rounded), .integer(Timestamp.startOf2001))) { milliseconds in
        let isValid = MongoValue.and([
          .op("$gte", milliseconds, .integer(Timestamp.valid.lowerBound)),
          .op("$lte", milliseconds, .integer(Timestamp.valid.upperBound)),
        ])
        return .when(isValid, .op("$toDate", .op("$toLong", milliseconds)), else: .null)
      }
    }
    return .when(isOfType(.date, term), term.value, else: date)
  }

  /// An accessor reads each element of an array, unless it is one that reads the array.
  private func apply(_ accessor: Accessor, to term: Term, now: Timestamp?) -> Term {
    guard accessor != .itself else { return term }
    guard term.mayBe(.array), !accessor.readsCollection else { return read(accessor, of: term, now: now) }
    let value = bind(term) { term in
      let isArray = isOfType(.array, term)
      let results = context.map(.when(isArray, term.value, else: [term.value])) {
        read(accessor, of: term.member($0), now: now).value
      }
      return context.bind(results) { .when(isArray, $0, else: .op("$first", $0)) }
    }
    return Term(value, term.type)
  }

  private func read(_ accessor: Accessor, of term: Term, now: Timestamp?) -> Term {
    guard accessor.owners.contains(where: term.mayBe) else { return .null }
    if accessor.keepsItsResult, term.type == accessor.result?.valueType { return term }
    switch accessor {
    case .itself: return term
    case .firstObject: return end("$first", of: term)
    case .lastObject: return end("$last", of: term)
    case .length: return apply(.length, to: term)
    case .lowercaseString: return apply(.lowercase, to: term)
    case .uppercaseString: return apply(.uppercase, to: term)
    case .capitalizedString, .floatValue, .stringValue:
      context.refuse("MongoDB has nothing that gives the same as '\(accessor.rawValue)'.")
      return .null
    case .uuidString, .objectiveCUUIDString, .absoluteString:
      // A stored UUID already stands for its text.
      return Term(
        bind(asRead(term)) { .when(.or([isOfType(.string, $0), isUUID($0)]), $0.value, else: .null) }, .string)
    default:
      let value = bind(accessor.owners.contains(.string) ? asText(term) : term) { term in
        accessor.owners.reduce(MongoValue.null) { other, type in
          .when(isOfType(type, term), result(of: accessor, on: term.value, of: type, now: now), else: other)
        }
      }
      return Term(value, accessor.result?.valueType)
    }
  }

  /// What an accessor gives for a bound value of a type that has it.
  private func result(of accessor: Accessor, on value: MongoValue, of type: ValueType, now: Timestamp?) -> MongoValue {
    switch (accessor, type) {
    case (.count, _): return .op("$size", value)
    case (.doubleValue, .number): return value
    case (_, .date):
      let epoch = accessor == .timeIntervalSince1970 ? 0 : Timestamp.startOf2001
      let start = accessor == .timeIntervalSinceNow ? now?.milliseconds ?? epoch : epoch
      return .op("$divide", .op("$subtract", .op("$toDouble", value), .integer(start)), 1000)
    case (.boolValue, .string):
      return [
        "$regexMatch": ["input": value, "regex": .regex(#"^[\x00-\x20]*+(?:[YyTt]|[+-]?0*+[1-9])"#, options: "")]
      ]
    case (.boolValue, _): return .op("$toBool", value)
    case (_, .boolean): return .op("$toInt", value)
    case (_, .string): return leadingNumber(of: value, isWhole: accessor != .doubleValue)
    default: return truncated(value)
    }
  }

  /// The number that a string starts with, or else 0. A whole one is clamped to 64 bits.
  private func leadingNumber(of text: MongoValue, isWhole: Bool) -> MongoValue {
    let digits = isWhole ? #"[0-9]++"# : #"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"#
    let search: MongoValue = [
      "$regexFind": ["input": text, "regex": .regex(#"^[\x00-\x20]*+([+-]?\#(digits))"#, options: "")]
    ]
    return context.bind(context.bind(search) { MongoValue.op("$first", $0.field("captures")).ifNil("0") }) { found in
      let other: MongoValue
      if isWhole {
        other = .when(MongoValue.op("$substrCP", found, 0, 1).equals("-"), .integer(.min), else: .integer(.max))
      } else {
        let stop = context.stop(because: "a string holds a number beyond the range of a double")
        other = ["$convert": ["input": found, "to": "double", "onError": stop]]
      }
      return ["$convert": ["input": found, "to": "long", "onError": other]]
    }
  }
}
