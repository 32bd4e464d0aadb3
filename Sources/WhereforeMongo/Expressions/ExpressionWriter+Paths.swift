import WhereforeCore

/// What a path finds.
enum Reach {
  /// One value, since no array can lie on the way.
  case one(Term)
  /// A list of `{"value":…,"by":…}`, which say what was found and how. The term describes each value.
  case many(MongoValue, each: Term)
}

/// What a path is read for. Each treats the arrays on the way differently, as `Cell` does.
enum PathPurpose {
  /// A field test: only the elements that are objects are looked into, and a number is both an index and a key.
  case test
  /// A computation: every element gives a value.
  case value
  /// An order: as a computation, but an empty array on the way gives nil.
  case order
}

// Paths. MongoDB's own `"$a.b"` drops the elements that lack `b`, and takes no number for an index.
extension ExpressionWriter {
  /// Longer than this, the expression would nest too deep anyway.
  private static let longestPath = 60

  func reach(_ path: ResolvedPath, for purpose: PathPurpose, test: ValueTest? = nil) -> Reach {
    let keys = path.pathKeys(for: test)
    if let level = path.element { return reach(keys, from: elements[level] ?? .null, for: purpose) }
    guard let first = keys.first else {
      context.refuse("MongoDB cannot test a whole object; name one of its keys.")
      return .one(.null)
    }
    return reach(Array(keys.dropFirst()), from: field(first, of: row), for: purpose)
  }

  func reach(_ keys: [PathKey], from start: Term, for purpose: PathPurpose) -> Reach {
    guard keys.count <= Self.longestPath else {
      context.refuse(CommandLimits.tooDeep.message, code: .targetLimit)
      return .one(.null)
    }
    var reach = Reach.one(start)
    for (position, key) in keys.enumerated() {
      var found = Term.null
      func step(from term: Term, by arrival: MongoValue) -> MongoValue {
        let next = self.step(key, from: term, by: arrival, for: purpose, isLast: position == keys.count - 1)
        found = next.each
        return next.findings
      }
      switch reach {
      case .one(let term) where !term.mayBe(.array): reach = .one(read(key, from: term))
      case .one(let term):
        let findings = bind(term) { step(from: $0, by: Arrival.direct.mark) }
        reach = .many(findings, each: found)
      case .many(let earlier, let each):
        let findings = context.map(earlier) { step(from: each.with($0.field("value")), by: $0.field("by")) }
        reach = .many(.joined(findings), each: found)
      }
    }
    return reach
  }

  /// The one value that a computation finds. Through an array it is the array of the path's leaves.
  func value(of reach: Reach, skipsNil: Bool) -> Term {
    guard case .many(let findings, let each) = reach else { return reach.term }
    let value = context.bind(findings) { findings in
      let leaves = context.map(findings) { finding in
        let leaf = finding.field("value")
        return .when(
          isOfType(.array, each.with(leaf)), leaf, else: .when(skipsNil ? leaf.isNotNil : true, [leaf], else: []))
      }
      let isDirect = findings.field("by").equals([Arrival.direct.mark])
      return .when(isDirect, .op("$first", findings.field("value")), else: .joined(leaves))
    }
    var term = Term(value)
    term.sources = each.sources
    return term
  }

  /// Whether any value that a path finds passes, given the value and how the path came to it.
  func some(in reach: Reach, _ passes: (Term, _ arrival: (Arrival) -> MongoValue) -> MongoValue) -> MongoValue {
    guard case .many(let findings, let each) = reach else { return passes(reach.term) { .bool($0 == .direct) } }
    return context.some(findings) { finding in
      passes(each.with(finding.field("value"))) { finding.field("by").equals($0.mark) }
    }
  }

  /// The ``rank(of:)`` by which a document sorts: of several values, the least ascending and the greatest descending.
  func place(of reach: Reach, isDescending: Bool, options: TextOptions) -> MongoValue {
    func best(_ ranks: MongoValue) -> MongoValue { .op(isDescending ? "$max" : "$min", ranks) }
    func place(of term: Term) -> MongoValue {
      guard term.mayBe(.array) else { return rank(of: folded(term, by: options)) }
      return bind(term) { term in
        let values = MongoValue.when(isOfType(.array, term), term.value, else: [term.value])
        let ranks = context.map(values) { rank(of: folded(term.member($0), by: options)) }
        // An empty array sorts before everything.
        return best(ranks).ifNil(.rank(0, .null))
      }
    }
    guard case .many(let findings, let each) = reach else { return place(of: reach.term) }
    return best(context.map(findings) { place(of: each.with($0.field("value"))) })
  }

  /// What one key finds in one bound value, at which the path has arrived in some way.
  private func step(_ key: PathKey, from term: Term, by arrival: MongoValue, for purpose: PathPurpose, isLast: Bool)
    -> (findings: MongoValue, each: Term)
  {
    let index = key.name.arrayIndex.map { MongoValue.integer(Int64(min($0, Int(Int32.max)))) }
    let direct = term.type == .array ? Term(.missing, .null) : read(key, from: term)
    guard term.mayBe(.array) else { return ([.finding(direct.value, by: arrival)], direct) }
    var kinds = [direct]
    var lists: [MongoValue] = []
    if index == nil || purpose == .test {
      let found = findings(of: key, inElementsOf: term, for: purpose)
      lists.append(found.findings)
      kinds.append(found.each)
    }
    if let index {
      let element = term.member(.op("$arrayElemAt", term.value, index))
      kinds.append(element)
      lists.append(
        purpose == .test ? indexed(element, by: arrival, isLast: isLast) : [.finding(element.value, by: arrival)])
    }
    let inArray = lists.only ?? ["$concatArrays": .array(lists)]
    let findings = MongoValue.when(isOfType(.array, term), inArray, else: [.finding(direct.value, by: arrival)])
    return (findings, .either(kinds, .null))
  }

  private func findings(of key: PathKey, inElementsOf array: Term, for purpose: PathPurpose)
    -> (findings: MongoValue, each: Term)
  {
    let isFollowed = key.name.leavesPointer && (!key.use.isTentative || storage.isFieldOfSomeClass(key.name))
    let searched = context.filter(array.value) { element in
      .and([
        purpose == .test ? element.hasBSONType("object") : true,
        isFollowed ? leadsSomewhere(array.member(element)) : true,
      ])
    }
    var each = Term.null
    let found = context.map(searched) { element in
      each = read(key, from: array.member(element))
      return .finding(each.value, by: Arrival.throughArray.mark)
    }
    guard purpose == .order else { return (found, each) }
    return (
      context.bind(found) { .when($0.isEmptyArray, [.finding(.null, by: Arrival.throughArray.mark)], else: $0) }, each
    )
  }

  /// What a field test finds at an index. It goes on only into an object or an array.
  private func indexed(_ element: Term, by arrival: MongoValue, isLast: Bool) -> MongoValue {
    context.bind(element.value) { value in
      let isFound =
        isLast ? .not(value.hasBSONType("missing")) : MongoValue.op("$in", .op("$type", value), ["object", "array"])
      return .when(isFound, [.finding(value, by: isLast ? Arrival.byIndex.mark : arrival)], else: [])
    }
  }
}

extension Reach {
  /// The one value, or what is known of each of many.
  fileprivate var term: Term {
    switch self {
    case .one(let term), .many(_, let term): term
    }
  }
}

extension Arrival {
  fileprivate var mark: MongoValue {
    switch self {
    case .direct: "key"
    case .throughArray: "array"
    case .byIndex: "index"
    }
  }
}

extension MongoValue {
  fileprivate static func finding(_ value: MongoValue, by arrival: MongoValue) -> MongoValue {
    ["value": value, "by": arrival]
  }
}
