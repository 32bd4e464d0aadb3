// What a known type makes of a test: it settles how constants are read, and rules some comparisons out.
// A schema may be out of date, so what it rules out is a warning. A model is certain, so there it is an error.
extension Resolver {
  /// The test with its constants read as the value's type asks: `done == 1` is `done == YES` on a Boolean.
  /// It also reports any constant that the type rules out.
  mutating func settled(_ test: ValueTest, for value: Typed, isField: Bool, at origin: Origin) -> ValueTest {
    if value.mayBeBoolean, case .oneOf(let values, let options) = test {
      return .oneOf((values + test.spelledBooleans).uniqued(), options)
    }
    guard let type = value.type.fieldType else { return test }
    // A field test looks at the elements of an array, and CONTAINS does so wherever it stands.
    let opensArray = if case .contains = test { true } else { isField }
    let compared = opensArray ? value.type.element.fieldType : type
    let test = compared.map { coerced(test, to: $0, for: value, at: origin) } ?? test
    if isChecked(value), let misfit = misfit(of: test, for: value, type: type, element: compared) {
      var held = (compared ?? type).valueType.phrase
      if let target = compared?.targetClass { held = "pointers to \(target.quoted)" }
      let advice = formatAdvice(for: value, holding: compared, testedWith: test.constantTypes)
      let message = "\(name(of: value)) holds \(held), so \(misfit).\(advice ?? "")"
      reportMismatch(message, isCertain: isCertain(value) || advice != nil, at: origin)
    }
    return test
  }

  /// Reports a comparison of two values whose types are known to differ, such as `name == score`.
  mutating func checkTypes(_ left: Typed, _ test: BinaryTest, _ right: Typed, at origin: Origin) {
    guard test != .contains, isChecked(left), isChecked(right), !left.isMany, !right.isMany else { return }
    guard let leftType = left.type.fieldType?.valueType, let rightType = right.type.fieldType?.valueType,
      leftType != rightType
    else { return }
    let sides = "\(name(of: left)) holds \(leftType.phrase) and \(name(of: right)) \(rightType.phrase)"
    let undated = leftType == .date ? right : left
    let advice = formatAdvice(for: undated, holding: undated.type.fieldType, testedWith: [leftType, rightType])
    let isCertain = isCertain(left) && isCertain(right) || advice != nil
    let message = "\(sides), and values of different types do not compare.\(advice ?? "")"
    reportMismatch(message, isCertain: isCertain, at: origin)
  }

  /// Reports the arguments that a function cannot take, such as the string in `abs(name)`.
  mutating func checkArguments(_ arguments: [Typed], of function: Function, at origin: Origin) {
    let declaration = function.declaration
    guard let wanted = declaration.argumentTypes else { return }
    for argument in arguments {
      let constant = argument.operand.constant
      if case .bits = function, constant?.double != nil, constant?.integer == nil {
        log.report(.nilResult, "Bit operations take signed 64-bit integers, and give nil for this number.", at: origin)
      }
      let type = declaration.readsElements ? argument.type.element : argument.type
      let isArray = argument.isMany && !declaration.readsElements
      let ownType = constant?.type ?? type.fieldType?.valueType
      guard let given = isArray ? .array : ownType, !wanted.contains(given) else { continue }
      if given == .date, wanted == [.number], constant != nil {
        let message = "Arithmetic on a date has no answer; write relativeTime('1 hour ago'), or CAST it to 'NSNumber'."
        log.report(.nilResult, message, at: origin, severity: .error)
      } else if constant == nil, isChecked(argument), argument.type.fieldType != nil {
        let message = "\(name(of: argument)) holds \(given.phrase), where \(wanted[0].phrase) is needed."
        reportMismatch(message, isCertain: isCertain(argument), at: origin)
      }
    }
  }

  /// Whether a mismatch is worth reporting: the type comes from a model, a table, or a schema that was not inferred.
  private func isChecked(_ value: Typed) -> Bool {
    if isCertain(value) || value.isColumn { return true }
    return environment.catalog?.isInferred == false && value.operand.path != nil
  }

  /// Whether the type cannot be out of date: a model gives it, or it is a computation or a timestamp on a model.
  private func isCertain(_ value: Typed) -> Bool {
    if value.type.model != nil { return true }
    return scope.model != nil && (value.operand.path == nil || value.isTimestamp)
  }

  private func name(of value: Typed) -> String {
    value.path.keys.isEmpty ? "This operand" : value.path.path.quoted
  }

  private mutating func reportMismatch(_ message: String, isCertain: Bool, at origin: Origin) {
    log.report(.typeMismatch, message, at: origin, severity: isCertain ? .error : .warning)
  }

  /// The test with each of its constants converted to the type of the field.
  private mutating func coerced(_ test: ValueTest, to type: FieldType, for value: Typed, at origin: Origin) -> ValueTest
  {
    guard type.valueType == .pointer || type == .boolean || value.isTimestamp || value.isColumn else { return test }
    switch test {
    case .oneOf(let values, let options):
      return .oneOf(values.map { coerced($0, to: type, for: value, at: origin) }, foldingBy: options)
    case .hasElementOutside(let values):
      return .hasElementOutside(from: values.map { coerced($0, to: type, for: value, at: origin) })
    case .ordered(let inequality, let bound, let options) where type != .boolean:
      let bound = coerced(bound, to: type, for: value, at: origin)
      return .ordered(inequality, bound, bound.type == .string ? options : [])
    case .contains(let needle, let options, let reading) where value.isCollection:
      let needle = coerced(needle, to: type, for: value, at: origin)
      return .contains(needle, needle.type == .string ? options : [], usually: reading)
    case .inSubquery(var subquery):
      if subquery.value != nil { subquery.idsPointTo = type.targetClass }
      return .inSubquery(subquery)
    case .exists, .ordered, .text, .regex, .contains, .within, .encloses, .related, .search, .grantsRead:
      return test
    }
  }

  /// A constant as a field reads it: 0 and 1 as Booleans, an id as a pointer, and an ISO 8601 string as a date.
  private mutating func coerced(_ value: QueryValue, to type: FieldType, for field: Typed, at origin: Origin)
    -> QueryValue
  {
    if let held = columnValue(for: value, as: type, of: field) { return held }
    if type == .boolean {
      let spellsBoolean = value == 0 || value == 1
      return spellsBoolean ? .bool(value == 1) : value
    }
    guard let text = value.string, !placeholders.contains(value) else { return value }
    if let className = type.targetClass { return .pointer(ObjectPointer(className: className, objectId: text)) }
    guard field.isTimestamp, environment.catalog?.isCoreData != true else { return value }
    if let date = Timestamp(iso8601: text) { return .date(date) }
    let looksLikeDate = text.utf8.count >= 8 && text.utf8.prefix(4).allSatisfy(\.isDigit)
    if looksLikeDate {
      log.report(.invalidValue, ValueFault.date.message, at: origin)
    } else {
      log.report(.neverMatches, "This string is not an ISO 8601 date, so no date compares with it.", at: origin)
    }
    return value
  }

  /// Why no value of a type passes a test, or a part of it. `element` is what the constants are compared with.
  private func misfit(of test: ValueTest, for value: Typed, type: FieldType, element: FieldType?) -> String? {
    guard let element else { return nil }
    let isCollection = type.valueType == .array || value.isMany
    /// What to call a constant that the value can never be, such as "a string". Nil if it could be.
    func foreign(_ constant: QueryValue) -> String? {
      if constant == .null || placeholders.contains(constant) { return nil }
      if isCollection, constant.type == .array { return nil }
      if element.valueType == .array, element != type { return nil }
      if environment.catalog?.isCoreData == true, constant.type == .boolean, element == .number { return nil }
      if case .pointer(let target) = element, let pointer = constant.pointer {
        return pointer.className == target ? nil : "a pointer to \(pointer.className.quoted)"
      }
      return constant.type == element.valueType ? nil : constant.type.phrase
    }
    func unlessAnyPasses(_ reason: String) -> String? { test.narrowed(to: element.valueType) == nil ? reason : nil }
    switch test {
    case .oneOf(let values, _): return values.lazy.compactMap(foreign).first.map { "it never equals \($0)" }
    case .ordered(_, let bound, _): return foreign(bound).map { "it is never less or greater than \($0)" }
    case .contains(let needle, _, _) where isCollection: return foreign(needle).map { "it never contains \($0)" }
    case .contains(let needle, _, _) where element == .string && (needle == "" || placeholders.contains(needle)):
      return nil
    case .hasElementOutside where isCollection: return nil
    case .inSubquery(let subquery) where subquery.value == nil:
      let pointer = ObjectPointer(className: subquery.query.className, objectId: "")
      return foreign(.pointer(pointer)).map { "it is never \($0), which is what the sub-query gives" }
    case .within: return unlessAnyPasses("no geo test matches it; that needs a GeoPoint field")
    case .encloses: return unlessAnyPasses("it encloses no point; that needs a Polygon field")
    case .hasElementOutside: return unlessAnyPasses("it has no elements to test")
    case .exists, .text, .regex, .contains, .inSubquery, .related, .search, .grantsRead:
      return unlessAnyPasses("this test never matches it")
    }
  }
}
