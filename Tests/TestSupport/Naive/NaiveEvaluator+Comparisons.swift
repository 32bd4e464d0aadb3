import Foundation
import Wherefore

extension NaiveEvaluator {
  private typealias Operator = WhereforeCore.Comparison.Operator

  func holds(_ comparison: WhereforeCore.Comparison, at place: Place) throws -> Bool {
    guard let quantifier = comparison.quantifier else { return try holds(comparison, element: nil, at: place) }
    // Whether `ANY members == pointer` sees a hidden member is left to a test of its own.
    if !seesEverything, try type(of: comparison.left, at: place)?.isRelation == true, comparison.right.isConstant {
      throw Unsupported()
    }
    let answers = try NaiveValues.elements(try collection(comparison.left, at: place)).map {
      try holds(comparison, element: $0, at: place)
    }
    return quantifier == .any ? answers.contains(true) : !answers.contains(quantifier == .none)
  }

  /// Under a quantifier, `element` stands for the left side.
  private func holds(_ comparison: WhereforeCore.Comparison, element: QueryValue?, at place: Place) throws -> Bool {
    func variant(_ relation: Operator, _ right: Operand) throws -> Bool {
      try holds(.init(comparison.left, relation, right, options: comparison.options), element: element, at: place)
    }
    let (relation, options) = (comparison.relation, comparison.options)
    if relation == .notEqual { return try !variant(.equal, comparison.right) }
    if relation == .between {
      let bounds =
        if case .list(let items) = comparison.right { items } else {
          [0, 1].map { Operand.call(.element, [comparison.right, .value($0)]) }
        }
      return try variant(.ordered(.greaterOrEqual), bounds[0]) && variant(.ordered(.lessOrEqual), bounds[1])
    }
    var left = try element ?? value(comparison.left, at: place)
    var right = try value(comparison.right, at: place)
    let made = [element == nil ? comparison.left.collectionFunction : nil, comparison.right.collectionFunction]
    if made.contains(where: { $0 != nil }), relation != .contains && relation != .isIn || comparison.right.isConstant {
      // Equality of sets, and a collection that is tested as a field is, have tests of their own.
      throw Unsupported()
    }
    if comparison.right.isConstant {
      if element == nil, let key = comparison.left.key { return try test(key, relation, right, options, at: place) }
      let type = try type(of: comparison.left, at: place)
      let isTimestamp = comparison.left.key.map { locate($0, at: place).isTimestamp } == true
      right = read(right, for: relation, beside: element == nil ? type : type?.naiveElement, isTimestamp: isTimestamp)
    } else if comparison.left.isConstant, let mirrored = relation.mirrored(withConstant: left) {
      if element == nil, let key = comparison.right.key { return try test(key, mirrored, left, options, at: place) }
      let isTimestamp = comparison.right.key.map { locate($0, at: place).isTimestamp } == true
      left = read(left, for: mirrored, beside: try type(of: comparison.right, at: place), isTimestamp: isTimestamp)
    } else if comparison.left.key?.isRow == true || comparison.right.key?.isRow == true {
      guard comparison.left.readsKey || comparison.right.readsKey, element == nil || comparison.left.key?.isRow != true,
        relation == .equal || relation == .isIn && comparison.right.key?.isRow != true
      else { throw Unsupported() }
      let row = QueryValue.pointer(
        ObjectPointer(className: place.className, objectId: place.object.object?.objectId ?? ""))
      if comparison.left.key?.isRow == true { left = row } else { right = row }
    }
    return try NaiveValues.relate(left, relation, right, options)
  }

  private func read(_ constant: QueryValue, for relation: Operator, beside type: FieldType?, isTimestamp: Bool)
    -> QueryValue
  {
    guard let type else { return constant }
    return switch relation {
    case .equal: type.reading(constant, isTimestamp: isTimestamp)
    case .ordered: type.reading(constant, inEquality: false, isTimestamp: isTimestamp)
    case .isIn where constant.type == .array || constant.type == .object:
      .array(constant.children.map { type.reading($0, isTimestamp: isTimestamp) })
    case .contains where type.valueType == .array: type.naiveElement?.reading(constant) ?? constant
    default: constant
    }
  }

  /// A key against a constant.
  private func test(
    _ key: KeyReference, _ relation: Operator, _ constant: QueryValue, _ options: TextOptions, at place: Place
  )
    throws -> Bool
  {
    if relation == .isIn, constant.type == .string {
      return try NaiveValues.relate(value(.key(key), at: place), .isIn, constant, options)
    }
    if relation == .isIn { return try constant.children.contains { try test(key, .equal, $0, options, at: place) } }
    guard case .key(let stored) = try meaning(of: key, at: place) else {
      let computed = try meaning(of: key, at: place)
      let constant = read(constant, for: relation, beside: try type(of: computed, at: place), isTimestamp: false)
      let whole = try value(computed, at: place)
      guard case .call(.accessor(let accessor), _) = computed, !accessor.readsCollection, relation != .contains else {
        guard relation != .contains || whole.type != .array else { throw Unsupported() }
        return try NaiveValues.relate(whole, relation, constant, options)
      }
      return try passes([whole] + (whole.array ?? []), relation, constant, options)
    }
    if stored.isRow, relation == .equal, let pointer = constant.pointer {
      return pointer.className == place.className && pointer.objectId == place.object.object?.objectId
    }
    let naming = relation == .contains || relation == .equal && constant != .null && constant.type != .array
    let field = locate(stored, at: place).tested(naming: naming)
    guard relation == .contains else {
      let isExact = options.isEmpty || constant.type != .string
      let type = field.type ?? (relation == .equal && isExact ? field.ownType : nil)
      let constant = read(constant, for: relation, beside: type?.naiveElement, isTimestamp: field.isTimestamp)
      return try passes(field.candidates, relation, constant, options)
    }
    if stored.isRow, let name = constant.string { return place.object.object?[name] != nil }
    return try field.found.contains { found in
      let isElement = found.isPastArray && found.value?.array == nil
      let type = field.type ?? field.ownType
      guard options.isEmpty || field.ownType?.isRelation != true else { throw Unsupported() }
      let isCollection = isElement || type?.valueType == .array
      let needle =
        isCollection ? type?.naiveElement?.reading(constant, isTimestamp: field.isTimestamp) ?? constant : constant
      return try NaiveValues.relate(found.value ?? .null, isElement ? .equal : .contains, needle, options)
    }
  }

  private func passes(_ candidates: [QueryValue?], _ relation: Operator, _ constant: QueryValue, _ options: TextOptions)
    throws -> Bool
  {
    try candidates.contains { value in
      guard case .ordered(let inequality) = relation else {
        return try NaiveValues.relate(value ?? .null, relation, constant, options)
      }
      let sign = NaiveOrder.compare(NaiveText.fold(value ?? .null, options), NaiveText.fold(constant, options))
      return sign.map { NaiveOrder.admits(inequality, $0) } ?? false
    }
  }

  /// A key whose last step may be an accessor, as the stored key or as the method, whichever this row calls for.
  private func meaning(of key: KeyReference, at place: Place) throws -> Operand {
    guard let position = key.accessors.first else { return .key(key) }
    guard position == key.path.keys.count - 1, let accessor = Accessor(rawValue: key.path.keys[position].text) else {
      throw Unsupported()
    }
    let stored = KeyReference(key.path, in: key.variable)
    let base = key.prefix(position)
    if locate(stored, at: place).found.contains(where: { $0.value != nil }) { return .key(stored) }
    // A declared object has no such method, and a path through none of them finds nothing at all.
    let type = locate(base, at: place).type
    if type == .object || type?.targetClass != nil, !accessor.readsCollection, accessor != .itself {
      return .key(stored)
    }
    if base.isRow || type?.valueType == .pointer && accessor != .itself { throw Unsupported() }
    let isSame = accessor == .itself || accessor.keepsItsResult && accessor.result == type
    return isSame ? .key(base) : .call(.accessor(accessor), [.list([.key(base)])])
  }

  private func type(of operand: Operand, at place: Place) throws -> FieldType? {
    if let key = operand.key {
      let meant = try meaning(of: key, at: place)
      guard case .key(let stored) = meant else { return try type(of: meant, at: place) }
      return stored.isRow ? nil : locate(stored, at: place).type
    }
    switch operand {
    case .call(.accessor(.boolValue), _): return .boolean
    case .call(.collection(.keys), _), .call(.collection(.values), _): return nil
    case .call(.collection, _):
      // A constant beside these is read by the types of what they are made from, which is left to other tests.
      let sources = try operand.children.map { try type(of: $0, at: place)?.naiveElement }
      let readsConstants = sources.contains { $0 == .boolean || $0 == .date || $0?.targetClass != nil }
      if readsConstants || operand.children.contains(where: { $0.value?.type == .boolean }) { throw Unsupported() }
      return nil
    case .call(.aggregate(.minimum), let arguments), .call(.aggregate(.maximum), let arguments),
      .call(.element, let arguments),
      .call(.lastElement, let arguments), .call(.accessor(.firstObject), let arguments):
      return try type(of: arguments[0], at: place)?.naiveElement
    case .list(let items) where items.only?.key != nil: return try type(of: items[0], at: place)
    default: return nil
    }
  }

  /// What a quantifier or an aggregate ranges over. A count for each holder is left to tests of its own.
  private func collection(_ operand: Operand, at place: Place) throws -> QueryValue {
    if case .call(.aggregate(.count), let arguments) = operand {
      if case .member = arguments[0] { throw Unsupported() }
      if arguments[0].key?.path.keys.count ?? 0 > 1 { throw Unsupported() }
    }
    if let key = operand.key, let position = key.accessors.first, position > 1,
      Accessor(rawValue: key.path.keys[position].text)?.readsCollection == true
    {
      throw Unsupported()
    }
    return try value(operand, at: place)
  }

  /// What `@unionOfObjects` and its kin start from: for `books.tags`, the whole `tags` of each book.
  private func collected(_ operand: Operand, at place: Place) throws -> QueryValue {
    guard let key = operand.key, key.accessors.isEmpty else { throw Unsupported() }
    guard key.path.keys.count > 1, let last = key.path.keys.last, Int(last.text) == nil else {
      return try value(operand, at: place)
    }
    let holders = try value(.key(key.prefix(key.path.keys.count - 1)), at: place)
    // Whether one holder counts as a list of one depends on the schema.
    guard let holders = holders.array else { throw Unsupported() }
    return .array(holders.map { NaiveValues.value(at: [last.text], in: $0, by: reader(.readable)) })
  }

  func value(_ operand: Operand, skipsNil: Bool = false, at place: Place) throws -> QueryValue {
    if let key = operand.key {
      let meant = try meaning(of: key, at: place)
      guard case .key(let stored) = meant else { return try value(meant, at: place) }
      // Whether nil leaves count beside an accessor is not settled here.
      if skipsNil, !key.accessors.isEmpty { throw Unsupported() }
      return locate(stored, at: place).value(skipsNil: skipsNil)
    }
    switch operand {
    case .value(let value): return value
    case .now(let offset): return .date(Timestamp(milliseconds: world.clock.milliseconds + 1000 * offset))
    case .key: throw Unsupported()
    case .member(let base, let path):
      return NaiveValues.value(at: path.keys.map(\.text), in: try value(base, at: place), by: reader(.readable))
    case .list(let items): return .array(try items.map { try value($0, at: place) })
    case .call(.accessor(let accessor), let arguments):
      // `meaning` wraps the key in a list, so that it is not taken for a key again.
      guard case .list(let items) = arguments[0], let key = items.only, key.key != nil else { throw Unsupported() }
      return NaiveFunctions.apply(.accessor(accessor), [try value(key, skipsNil: accessor == .count, at: place)])
    case .choice(let condition, let first, let second):
      let chosen = try value(try holds(condition, at: place) ? first : second, at: place)
      // That 1 stands for YES beside it is left to a test of its own.
      guard chosen.type != .boolean else { throw Unsupported() }
      return chosen
    case .call(.collection(let function), let arguments):
      let values = try arguments.map { try function.collectsKey ? collected($0, at: place) : value($0, at: place) }
      return NaiveCollections.apply(function, values[0], values[values.count - 1])
    case .call(let function, let arguments):
      if case .aggregate(let aggregate) = function, aggregate != .count {
        return NaiveFunctions.apply(function, [try collection(arguments[0], at: place)])
      }
      let values = try arguments.map { try value($0, skipsNil: function == .aggregate(.count), at: place) }
      if function == .element, values[0].pointer != nil, values[1].type == .string { throw Unsupported() }
      return NaiveFunctions.apply(function, values)
    case .filter(let collection, let variable, let body):
      let elements = NaiveValues.elements(try value(collection, skipsNil: true, at: place))
      var inner = place
      inner.types[variable.text] = try type(of: collection, at: place)?.naiveElement
      let kept = try elements.filter { element in
        inner.variables[variable.text] = element
        guard try holds(body, at: inner) else { return false }
        guard let pointer = element.pointer, target(of: pointer) == nil else { return true }
        return try !body.looksInside(variable, in: world)
      }
      return .array(kept)
    }
  }
}

extension WhereforeCore.Comparison.Operator {
  /// The operator that says the same with the constant on the right.
  fileprivate func mirrored(withConstant constant: QueryValue) -> Self? {
    switch self {
    case .equal: .equal
    case .ordered(let inequality): .ordered(inequality.mirrored)
    case .isIn: .contains
    case .contains where constant.type != .string: .isIn
    default: nil
    }
  }
}

extension Operand {
  /// Whether it reads any key or variable, and not only SELF.
  fileprivate var readsKey: Bool { key.map { !$0.isRow } ?? children.contains(where: \.readsKey) }

  fileprivate var collectionFunction: CollectionFunction? {
    if case .call(.collection(let function), _) = self { function } else { nil }
  }

  fileprivate var isConstant: Bool {
    switch self {
    case .value, .now: true
    case .key, .filter, .choice: false
    case .member, .list, .call: children.allSatisfy(\.isConstant)
    }
  }
}

extension Node {
  /// Whether a SUBQUERY's body reads a key of its variable's object. A clause that is constant reads nothing, and only
  /// the resolver knows which are, so the text decides only where it names no such key or is one plain comparison.
  fileprivate func looksInside(_ variable: ExactString, in world: World) throws -> Bool {
    let text = Condition { self }.formatString
    guard text.range(of: "\\$\(variable)(\\.#?(?!objectId|className)[A-Za-z]|\\[')", options: .regularExpression) != nil
    else { return false }
    guard case .comparison(let comparison) = self, case .key(let key) = comparison.left, key.variable == variable,
      key.accessors.isEmpty, comparison.quantifier == nil,
      comparison.relation == .equal || comparison.relation == .notEqual,
      comparison.right.value != nil
    else { throw NaiveEvaluator.Unsupported() }
    return true
  }
}
