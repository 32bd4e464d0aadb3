/// All that the parser, the printer and the resolver know of a function: its names, what it takes and what it gives.
///
///     FunctionDeclaration("lowercase", takes: [.string], gives: .value(.string))
package struct FunctionDeclaration: Sendable {
  /// The type of a function's result.
  package enum Result: Sendable {
    /// Always the same: `length(name)` gives a number.
    case value(FieldType)
    /// That of the first argument's elements: `max(dates)` gives a date.
    case element
    /// Nothing can be said.
    case unknown
  }

  /// What it is called by, without a final colon: `add:to`. The first is printed. An operator such as `-x` has none.
  package let names: [String]
  /// The number of arguments.
  package let arity: Int
  /// The types of argument that give a result. Nil if any may.
  package let argumentTypes: [ValueType]?
  /// Whether those are the types of an array's elements, as for `sum(scores)`.
  package let readsElements: Bool
  package let result: Result
  /// Its name as a step of a key path: `avg` for `scores.@avg`.
  package private(set) var step: String?
  /// Whether the first name is Wherefore's own, so that `NSPredicate` would refuse it.
  package private(set) var isAddition = false

  init(
    _ names: String..., arity: Int = 1, takes argumentTypes: [ValueType]?, readsElements: Bool = false,
    gives result: Result
  ) {
    self.names = names
    self.arity = arity
    self.argumentTypes = argumentTypes
    self.readsElements = readsElements
    self.result = result
  }

  /// A function from numbers to a number: `.numeric("sqrt")`.
  static func numeric(_ name: String, arity: Int = 1) -> Self {
    Self(name, arity: arity, takes: [.number], gives: .value(.number))
  }

  /// A function of a collection's elements: `.aggregate("sum", step: "sum", of: [.number], gives: .value(.number))`.
  static func aggregate(_ name: String, step: String? = nil, of types: [ValueType]?, gives result: Result) -> Self {
    var declaration = Self(name, takes: types, readsElements: true, gives: result)
    declaration.step = step
    return declaration
  }

  /// A step of a key path that gives a collection, which Wherefore can also call: `.collection("allKeys")`.
  static func collection(_ name: String, of types: [ValueType]? = nil) -> Self {
    aggregate(name, step: name, of: types, gives: .value(.array)).unknownToFoundation
  }

  /// The same declaration, marked as an addition to Foundation's language.
  var unknownToFoundation: Self {
    var declaration = self
    declaration.isAddition = true
    return declaration
  }

  /// Whether an array or an object as an argument always gives nil, as in `sqrt(tags)`.
  package var readsOnlyScalars: Bool {
    guard let argumentTypes, !readsElements else { return false }
    return !argumentTypes.contains(.array)
  }
}
