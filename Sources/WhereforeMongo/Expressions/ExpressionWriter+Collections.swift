import WhereforeCore

// Summaries of a collection, and the functions that give one.
extension ExpressionWriter {
  func apply(_ function: AggregateFunction, to collection: Term) -> Term {
    let members = members(of: collection)
    let numbers = context.map(context.filter(members) { .op("$isNumber", $0) }) { .op("$toDouble", $0) }
    switch function {
    case .count: return Term(.op("$size", members), .number)
    case .sum: return finite(total(of: numbers))
    case .average: return summary(of: numbers, mean(of:))
    case .minimum: return extreme(among: members, of: collection, .less)
    case .maximum: return extreme(among: members, of: collection, .greater)
    case .median: return summary(of: sorted(numbers), median(ofSorted:))
    case .mode: return Term(context.bind(numbers, modes(of:)), .array)
    case .standardDeviation:
      return summary(of: numbers) { numbers in
        context.bind(mean(of: numbers)) { average in
          let squares = context.map(numbers) {
            context.bind(.op("$subtract", $0, average)) { .op("$multiply", $0, $0) }
          }
          return .op("$sqrt", mean(of: squares, count: .op("$size", numbers)))
        }
      }
    }
  }

  func apply(_ function: CollectionFunction, to first: Term, _ second: Term) -> Term {
    var result = first.member(.null).list(.null)
    result.sources = first.sources
    switch function {
    case .keys, .values: return Term(bind(first) { entries(function == .keys ? "k" : "v", of: $0) }, .array)
    case .objects: return result.with(context.filter(members(of: first), \.isNotNil))
    case .arrays:
      result.elementType = nil
      return result.with(
        context.filter(.joined(context.map(members(of: first)) { members(of: first.member($0)) }), \.isNotNil))
    case .distinctObjects: return apply(.union, to: apply(.objects, to: first, .null), .null)
    case .distinctArrays: return apply(.union, to: apply(.arrays, to: first, .null), .null)
    case .union, .intersection, .difference, .symmetricDifference:
      let member = Term.either([first.member(.null), second.member(.null)], .null)
      result = member.list(
        context.bind(members(of: first), members(of: second)) { combine($0, $1, like: member, by: function) })
      result.sources = member.sources
      return result
    }
  }

  /// `$sum` makes up for rounding, so that its total can differ from that of adding in turn.
  private func total(of numbers: MongoValue) -> MongoValue { .reduce(numbers, from: 0) { .op("$add", $0, $1) } }

  private func mean(of numbers: MongoValue) -> MongoValue { mean(of: numbers, count: .op("$size", numbers)) }

  private func mean(of numbers: MongoValue, count: MongoValue) -> MongoValue {
    .op("$divide", total(of: numbers), count)
  }

  /// A number worked out from a list, or nil if that is empty.
  private func summary(of numbers: MongoValue, _ body: (MongoValue) -> MongoValue) -> Term {
    finite(context.bind(numbers) { .when($0.isEmptyArray, .null, else: body($0)) })
  }

  private func sorted(_ numbers: MongoValue) -> MongoValue { ["$sortArray": ["input": numbers, "sortBy": 1]] }

  private func median(ofSorted numbers: MongoValue) -> MongoValue {
    func number(atHalfOf count: MongoValue) -> MongoValue {
      .op("$arrayElemAt", numbers, .op("$floor", .op("$divide", count, 2)))
    }
    let count = MongoValue.op("$size", numbers)
    return context.bind(number(atHalfOf: .op("$subtract", count, 1)), number(atHalfOf: count)) { lower, upper in
      .when(lower.equals(upper), lower, else: .op("$add", .op("$divide", lower, 2), .op("$divide", upper, 2)))
    }
  }

  private func modes(of numbers: MongoValue) -> MongoValue {
    let tally = context.map(sorted(.op("$setUnion", numbers))) { number in
      ["number": number, "count": .op("$size", context.filter(numbers) { $0.equals(number) })]
    }
    return context.bind(tally) { tally in
      context.bind(.op("$max", tally.field("count"))) { most in
        context.map(context.filter(tally) { $0.field("count").equals(most) }) { $0.field("number") }
      }
    }
  }

  /// The first of the least or greatest values that are not nil.
  private func extreme(among members: MongoValue, of collection: Term, _ direction: Order) -> Term {
    let value = context.bind(context.filter(members, \.isNotNil)) { present in
      context.bind(context.map(present) { rank(of: collection.member($0)) }) { ranks in
        let best = MongoValue.op(direction == .less ? "$min" : "$max", ranks)
        let found = MongoValue.op("$arrayElemAt", present, .op("$indexOfArray", ranks, best)).orNull
        guard mayBeIdentifier(collection.member(present)) else { return found }
        // A UUID has its place only among UUIDs.
        let hasUUID = context.some(present) { isUUID(Term($0)) }
        let hasString = context.some(ranks) { $0.field("value").hasBSONType("string") }
        return .when(.and([hasUUID, hasString]), uuidStop, else: found)
      }
    }
    return collection.member(value)
  }

  /// The keys or the values of an object, or of each in an array, in the order of the keys.
  private func entries(_ part: ExactString, of term: Term) -> MongoValue {
    let objects = context.filter(members(of: term)) { isOfType(.object, Term($0)) }
    let lists = context.map(objects) { object in
      context.map(["$sortArray": ["input": .op("$objectToArray", object), "sortBy": ["k": 1]]]) { $0.field(part) }
    }
    return .when(.or([isOfType(.object, term), isOfType(.array, term)]), .joined(lists), else: .null)
  }

  /// The values that a set operator keeps, each once, in the order in which they first occur.
  private func combine(_ left: MongoValue, _ right: MongoValue, like member: Term, by function: CollectionFunction)
    -> MongoValue
  {
    context.bind(.op("$concatArrays", left, right)) { values in
      let isSpelledOnce = member.type?.hasOneSpelling == true && storage.isParse
      let identities = isSpelledOnce ? values : context.map(values) { identity(of: member.with($0)) }
      return context.bind(identities, .op("$size", left)) { identities, leftCount in
        let kept = context.filter(.op("$range", 0, .op("$size", values))) { position in
          let own = MongoValue.op("$arrayElemAt", identities, position)
          let isInRight = MongoValue.op("$gte", .op("$indexOfArray", identities, own, leftCount), 0)
          let ifInLeft = MongoValue.when(
            isInRight, .bool(function.keeps(inLeft: true, inRight: true)),
            else: .bool(function.keeps(inLeft: true, inRight: false)))
          let isKept = MongoValue.when(
            .op("$lt", position, leftCount), ifInLeft, else: .bool(function.keeps(inLeft: false, inRight: true)))
          return .and([MongoValue.op("$indexOfArray", identities, own).equals(position), isKept])
        }
        return unlessFormsMix(in: identities, context.map(kept) { .op("$arrayElemAt", values, $0) })
      }
    }
  }
}
