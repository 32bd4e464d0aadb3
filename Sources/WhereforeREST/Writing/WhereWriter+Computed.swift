import WhereforeCore

// The computed comparisons that come to the same as field tests.
extension WhereWriter {
  /// The largest count that a quantifier of PCRE2 takes.
  private static let longestLength = 65_535
  private static let computingRefusal = "cannot compute values; it compares a key with a constant"
  private static let notAnArrayRefusal = "can count only an array that is stored in a field"
  private static let notANumberRefusal = "can compare a count only with a number"

  /// A test on a computed value: `tags.@count > 2` is `{"tags.2":{"$exists":true}}`.
  mutating func value(_ operand: ResolvedOperand, _ test: ValueTest, at here: Position) -> Clause {
    if let path = operand.path { return unopened(path, test, at: here) }
    if let (array, rest) = operand.indexedPath { return indexed(array, rest, test, at: here) }
    guard case .call(let function, let arguments) = operand, let path = arguments.only?.path, path.element == nil else {
      return refuse(Self.computingRefusal, at: here)
    }
    switch function {
    case .aggregate(.count):
      return count(of: path, test, at: here)
    case .accessor(.count):
      return path.isRelation ? count(of: path, test, at: here) : elementCount(of: path, test, at: here)
    case .text(.length), .accessor(.length):
      return length(of: path, test, at: here)
    case .accessor(let accessor) where accessor.keepsItsResult && path.type == nil:
      assume(path, "holds \(accessor.result?.valueType.phrase ?? "")", at: here)
      return unopened(path, test, at: here)
    case .math, .bits, .aggregate, .text, .geo, .collection, .accessor, .element, .lastElement, .dateSince2001, .number:
      return refuse(Self.computingRefusal, at: here)
    }
  }

  /// A test that must not look inside an array, where the server always does.
  private mutating func unopened(_ path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    if case .contains = test, path.keys.count == 1 { return field(path, test, at: here) }
    guard path.column != .array, !path.isRelation else { return refuse("always looks inside an array", at: here) }
    if case .within = test { return field(path, test, at: here) }
    if path.type == nil { assume(path, "is not an array", at: here) }
    return field(path, test, at: here)
  }

  /// A test on `items[2].sku`, as one on the key `items.2.sku`.
  private mutating func indexed(_ array: ResolvedPath, _ rest: FieldPath, _ test: ValueTest, at here: Position)
    -> Clause
  {
    guard test.acceptsMissing == false else { return refuse("misreads a test for nil on an array index", at: here) }
    if case .contains = test { return refuse("does not look inside an element that is picked by index", at: here) }
    guard requireArray(array, at: here) else {
      return refuse("can index only an array that is stored in a field", at: here)
    }
    let element = array.appending(rest)
    if leavesObject(element, at: here) { return refuse("cannot follow a pointer that is picked by index", at: here) }
    if behavior.has(.storesColumns) { return elementOfColumn(element, test, at: here) }
    if rest.keys.count > 1 { assume(element, "is not an array", at: here) }
    return field(element, test, at: here)
  }

  /// Whether a path can be taken to hold an array, and not to run through one. It notes any assumption that this needs.
  private mutating func requireArray(_ path: ResolvedPath, at here: Position) -> Bool {
    if path.type == .array { return true }
    let isInsideObject = path.column == .object && path.keys.count > 1
    guard !path.keys.isEmpty, path.column == nil || isInsideObject else { return false }
    assume(path, "holds an array", at: here)
    return true
  }

  /// A test on `tags.count`. Unlike `tags.@count`, it has a value only for an array.
  private mutating func elementCount(of path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    guard requireArray(path, at: here), test.acceptsMissing == false else {
      return refuse(Self.notAnArrayRefusal, at: here)
    }
    let clause = Self.counting(test) { least in
      guard least == 0 else { return hasElements(path, atLeast: least, at: here) }
      guard path.type == .array else {
        let remedy = "write .@count, or .#count for a stored key"
        return refuse("cannot ask whether \(path.path.quoted) is an array; \(remedy)", at: here)
      }
      if behavior.has(.storesColumns) { return column(path, .exists, at: here) }
      return .any(of: [hasElements(path, atLeast: 1, at: here), equality(path, [[]], at: here)])
    }
    return clause ?? refuse(Self.notANumberRefusal, at: here)
  }

  /// A test on `tags.@count`, as tests that certain indexes exist.
  private mutating func count(of path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    if path.type?.isRelation == true {
      let clause = Self.counting(test) { least in
        if least == 0 { return .constant(true) }
        if least == 1 { return hasMembers(path, of: path.column?.targetClass ?? "", at: here) }
        return refuse("can ask whether a Relation has members, but cannot count them", at: here)
      }
      return clause ?? refuse(Self.notANumberRefusal, at: here)
    }
    guard requireArray(path, at: here) else { return refuse(Self.notAnArrayRefusal, at: here) }
    let clause = Self.counting(test) { least in
      least == 0 ? .constant(true) : hasElements(path, atLeast: least, at: here)
    }
    return clause ?? refuse(Self.notANumberRefusal, at: here)
  }

  /// The test that an array is at least so long: `tags.2` exists in one of three.
  private mutating func hasElements(_ path: ResolvedPath, atLeast least: Int, at here: Position) -> Clause {
    if behavior.has(.storesColumns) { return arrayColumn(path, hasAtLeast: least, at: here) }
    return .exists("\(key(for: path.path, at: here)).\(least - 1)")
  }

  /// A test on `name.length`, as patterns: at least three characters is `^.{3}`.
  private mutating func length(of path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    let mayBeString = path.type == .string || (path.type == nil && path.column != .array)
    guard mayBeString, !path.keys.isEmpty, test.acceptsMissing == false else {
      return refuse("can test the length only of a string", at: here)
    }
    if path.type == nil { assume(path, "is not an array", at: here) }
    var isTooLong = false
    let clause = Self.counting(test) { least in
      if least == 0 { return field(path, .regex(RegexPattern("^", options: [])), at: here) }
      if least > Self.longestLength { isTooLong = true }
      return field(path, .regex(RegexPattern("^.{\(least)}", options: .dotMatchesNewline)), at: here)
    }
    guard let clause, !isTooLong else {
      return refuse("can compare a length only with a number up to 65,534", at: here)
    }
    return clause
  }

  /// A test on a whole number, from tests that it is at least so much: `== 2` is "at least 2 and not at least 3".
  ///
  /// `atLeast(0)` says that there is a number at all. The result is nil if the test is no comparison.
  private static func counting(_ test: ValueTest, atLeast: (Int) -> Clause) -> Clause? {
    // Where Int has 32 bits, there must still be room to add one.
    let largest = min(2_147_483_648, Double(Int.max - 1))
    func clamped(_ number: Double) -> Int { Int(min(max(number, 0), largest)) }
    guard let test = test.narrowed(to: .number) else { return .constant(false) }
    switch test {
    case .oneOf(let values, _):
      var branches: [Clause] = []
      for number in values.compactMap(\.double) where number >= 0 && number == number.rounded() {
        let count = clamped(number)
        branches.append(.all(of: [atLeast(count), atLeast(count + 1).negated]))
      }
      return .any(of: branches)
    case .ordered(let inequality, let bound, _):
      // `> 2` and `<= 2` both divide the counts at 3, and `>= 2` and `< 2` at 2.
      let dividesAboveBound = inequality == .greater || inequality == .lessOrEqual
      var least = 0
      if let number = bound.double {
        least = clamped(dividesAboveBound ? number.rounded(.down) + 1 : number.rounded(.up))
      }
      return inequality.admits(.greater) ? atLeast(least) : .all(of: [atLeast(0), atLeast(least).negated])
    case .exists, .text, .regex, .contains, .hasElementOutside, .within, .encloses, .inSubquery, .related, .search,
      .grantsRead:
      return nil
    }
  }

  /// `ANY tags == 'a'` as `{"tags":"a"}`. "Some element passes" is what a field test means, as long as it is one test.
  mutating func some(_ collection: ResolvedOperand, level: Int, _ body: ResolvedCondition, at here: Position) -> Clause
  {
    // The resolver writes a field test on an accessor's value as a loop over a list of that one value.
    if case .list(let items) = collection, let item = items.only, case .call(.accessor, _) = item,
      case .field(let element, let test, _) = body, element.isElement(level)
    {
      return clause(.value(item, test, here.origin), at: here)
    }
    guard var path = collection.path, path.element == nil else {
      return refuse("can range only over an array that is stored in a field", at: here)
    }
    // A test on the elements would otherwise take the column for an Object, or for one of its constant's type.
    if behavior.has(.storesColumns) { path = typed(path, as: .array, at: here) ?? path }
    switch body {
    case .constant(true):
      return count(of: path, .ordered(.greater, 0, []), at: here)
    case .any(let branches):
      return .any(of: branches.map { some(collection, level: level, $0, at: here) })
    case .value(.path(ResolvedPath(element: level)), let test, _):
      if path.keys.contains(where: { $0.arrayIndex != nil }) {
        assume(path, "does not pick an array by its index", at: here)
      }
      return someElement(of: path, test, at: here)
    case .field(let inner, let test, _) where inner.element == level && inner.keys.first?.arrayIndex == nil:
      if case .contains = test, !inner.keys.isEmpty {
        return refuse("cannot tell a string from an array inside an array's elements", at: here)
      }
      if !path.isRelation, targetClass(of: path, in: here.className) == nil {
        assume(path, "holds no arrays inside its array", at: here)
      }
      return someElement(of: path.appending(inner.path), test, at: here)
    case .not(.value(.path(ResolvedPath(element: level)), .oneOf(let allowed, []), _))
    where path.keys.count == 1 && requireArray(path, at: here):
      return field(path, .hasElementOutside(from: allowed), at: here)
    case .constant, .all, .not, .field, .value, .relation, .some:
      let reason = "can ask whether some element passes one test, but not whether it fails one or passes several"
      return refuse(reason, at: here)
    }
  }

  /// The test that some element at a path passes. The server also tries a test on the whole array.
  private mutating func someElement(of path: ResolvedPath, _ test: ValueTest, at here: Position) -> Clause {
    switch test {
    case .oneOf(let values, _) where values.contains { $0.type == .array }:
      return refuse("cannot tell an element that is an array from a field that is", at: here)
    case .oneOf(let values, let options) where values.contains(.null):
      guard path.keys.count == 1, !path.isRelation else {
        return refuse("cannot tell an element that is nil from a field that is", at: here)
      }
      let matchesNull = field(path, .equal(to: .null), at: here)
      let hasElements = count(of: path, .ordered(.greater, 0, []), at: here)
      let hasOther = field(path, .oneOf(values.filter { $0 != .null }, options), at: here)
      return .any(of: [.all(of: [matchesNull, hasElements]), hasOther])
    case .contains(let needle, let options, _):
      guard needle.type == .string else { return refuse("looks only one level into an array", at: here) }
      assume(path, "holds no arrays inside its array", at: here)
      guard let substring = ValueTest.substring(needle, options) else { return .constant(false) }
      return field(path, substring, at: here)
    case .oneOf, .ordered, .text, .regex:
      return field(path, test, at: here)
    case .inSubquery(let inner) where inner.value == nil:
      return field(path, test, at: here)
    case .exists, .hasElementOutside, .within, .encloses, .inSubquery, .related, .search, .grantsRead:
      return refuse("cannot apply this test to each element of an array", at: here)
    }
  }
}

extension ResolvedOperand {
  /// The array and the keys after it: `items` and `2.sku` for `items[2].sku`.
  fileprivate var indexedPath: (array: ResolvedPath, rest: FieldPath)? {
    if case .member(let base, let keys) = self { return base.indexedPath.map { ($0.array, $0.rest + keys) } }
    guard case .call(.element, let arguments) = self, let index = arguments[1].constant?.integer, index >= 0 else {
      return nil
    }
    guard let array = arguments[0].path, array.element == nil else { return nil }
    return (array, FieldPath([ExactString(String(index))]))
  }
}
