import WhereforeCore

// The UUIDs of a plain collection. A query has one as text, but MongoDB 7 cannot turn it into text, nor text into one.
// So it is compared as bytes where that gives the same, and otherwise the command stops.
extension ExpressionWriter {
  var uuidStop: MongoValue { context.stop(because: "the answer depends on a UUID's text, which MongoDB cannot give") }

  /// Whether a bound term is a UUID.
  func isUUID(_ term: Term) -> MongoValue {
    mayBeIdentifier(term) ? term.value.isBetween(Identifier.uuid.range) : false
  }

  /// A value as a result has it, for an operator that needs any text to be a string.
  func asText(_ term: Term) -> Term {
    guard mayBeIdentifier(term) else { return term }
    return term.with(bind(term) { .when(isUUID($0), uuidStop, else: asRead($0).value) })
  }

  /// The same for an operator on two values, which needs that only if both are text. `ifUUIDs` may answer for two UUIDs.
  func asTexts(
    _ first: Term, _ second: Term, ifUUIDs: ((MongoValue, MongoValue) -> MongoValue)? = nil,
    _ body: (Term, Term) -> MongoValue
  ) -> MongoValue {
    bind(asRead(first), asRead(second)) { first, second in
      let areUUIDs = [isUUID(first), isUUID(second)]
      let areTexts = [first, second].map { MongoValue.or([isOfType(.string, $0), isUUID($0)]) }
      let answer = MongoValue.when(.and([.or(areUUIDs)] + areTexts), uuidStop, else: body(first, second))
      return ifUUIDs.map { .when(.and(areUUIDs), $0(first.value, second.value), else: answer) } ?? answer
    }
  }

  /// Whether a value passes a pattern or a bound. `passes` says it for a bound value that is no UUID.
  func reading(_ term: Term, for test: ValueTest, _ passes: (Term) -> MongoValue) -> MongoValue {
    guard mayBeIdentifier(term) else { return bind(term, passes) }
    return bind(term) { term in
      let value = Identifier.objectId.mayPass(test) ? asRead(Term(term.value, .string)).value : term.value
      // It gets no type, so that `passes` makes sure of a string whatever the schema says.
      let text = Term(value)
      guard Identifier.uuid.mayPass(test) else { return bind(text, passes) }
      let isPassingUUID = Identifier.uuid.range(passing: test).map(term.value.isBetween)
      return .or([isPassingUUID ?? .when(isUUID(term), uuidStop, else: false), bind(text, passes)])
    }
  }

  /// An answer for which a UUID's bytes and its text differ. It stops if a list of values, or of their
  /// ``identity(of:)``, has both forms.
  func unlessFormsMix(in values: MongoValue, _ answer: MongoValue) -> MongoValue {
    guard !storage.isParse else { return answer }
    let mix = context.bind(scalars(in: values)) { scalars in .and(UUIDForm.allCases.map { has($0, among: scalars) }) }
    return .when(mix, uuidStop, else: answer)
  }

  /// The marks for a set of these values.
  func marks(for values: MongoValue) -> MongoValue {
    context.bind(scalars(in: values)) { scalars in
      ["$concatArrays": .array(UUIDForm.allCases.map { .when(has($0, among: scalars), [$0.mark], else: []) })]
    }
  }

  /// Whether a sub-query's set has a value. It stops if the value could be there with its UUIDs in the other form.
  func isIn(_ set: MongoValue, _ term: Term) -> MongoValue {
    guard mayHoldUUID(term) else { return .isIn(set, term.value) }
    return context.bind(term.value) { value in
      // A set is a constant to the server, so this costs nothing unless it has a mark.
      let mix = UUIDForm.allCases.map {
        MongoValue.and([.isIn(set, $0.other.mark), has($0, among: scalars(in: [value]))])
      }
      return .when(.isIn(set, value), true, else: .when(.or(mix), uuidStop, else: false))
    }
  }

  /// Whether a term could be stored as an ObjectId or a UUID.
  func mayBeIdentifier(_ term: Term) -> Bool { !storage.isParse && term.mayBe(.string) && !term.isConstant }

  /// Whether a term could be a UUID in either form, or have one inside.
  func mayHoldUUID(_ term: Term) -> Bool { !storage.isParse && [.string, .array, .object].contains(where: term.mayBe) }

  /// An identity has its scalars in a list for each level.
  private func scalars(in values: MongoValue) -> MongoValue {
    func opened(_ list: MongoValue) -> MongoValue {
      .joined(context.map(list) { .when(.op("$isArray", $0), $0, else: [$0]) })
    }
    return opened(opened(values))
  }

  private func has(_ form: UUIDForm, among scalars: MongoValue) -> MongoValue {
    context.some(scalars) { value in
      guard form == .text else { return isUUID(Term(value)) }
      return .when(
        value.hasBSONType("string"), ["$regexMatch": ["input": value, "regex": UUIDForm.textPattern]], else: false)
    }
  }
}

extension MongoValue {
  /// Whether this bound value lies in a range of identifiers. No value of another type does.
  fileprivate func isBetween(_ range: [MongoValue]) -> MongoValue {
    .and(zip([Inequality.greaterOrEqual, .lessOrEqual], range).map { .compare(self, $0, $1) })
  }
}
