import WhereforeCore

// The syntax is thrown away as soon as it has been bound, so it lives in the parser's arena and counts no references.
// None of it may outlast the closure that `FormatSyntax.parse` calls.

/// Parts of the syntax in order, such as the items of `{1, 2}`.
typealias SyntaxList<Element> = UnsafeBufferPointer<Element>

/// A predicate as it was written, with its placeholders unbound: `age >= %d AND name == $name`.
struct PredicateSyntax {
  /// The form of a predicate: `a == 1 OR b == 2` is an `any` of two comparisons.
  enum Kind {
    /// A predicate that every object or none passes: `TRUEPREDICATE`.
    case constant(Bool)
    /// Predicates that must all hold: `a == 1 AND b == 2`.
    case all(SyntaxList<PredicateSyntax>)
    /// Predicates of which one must hold: `a == 1 OR b == 2`.
    case any(SyntaxList<PredicateSyntax>)
    /// A predicate that must not hold: `NOT a == 1`.
    case not(PredicateSyntax)
    /// Two expressions and an operator: `age >= 18`.
    case comparison(ComparisonSyntax)
    /// A call that is a predicate: `near(home, geo(59.9, 10.7))`.
    case constraint(name: Bytes, SyntaxList<ExpressionSyntax>)
    /// A form that Apple accepts and no target here can run, by its name in a message: `UTI-EQUALS`.
    case unsupported(Bytes)
  }

  private let stored: UnsafePointer<Stored<Kind>>

  @inline(__always) init(_ kind: Kind, range: Range<Int>, height: Int = 0, in arena: inout Arena) {
    stored = arena.store(one: Stored(range: range, height: height, kind: kind))
  }

  var kind: Kind { stored.pointee.kind }
  var range: Range<Int> { stored.pointee.range }
  /// How many levels the tree has below this: 0 for `a == 1`, and 1 for `NOT a == 1`.
  var height: Int { stored.pointee.height }
}

/// A comparison as it was written: `ANY tags ==[c] 'red'`.
struct ComparisonSyntax {
  let left: ExpressionSyntax
  let right: ExpressionSyntax
  let quantifier: Comparison.Quantifier?
  let relation: Comparison.Operator
  let options: OptionLetters
}

/// The letters in brackets after an operator: the `cd` of `==[cd]`.
struct OptionLetters: OptionSet {
  let rawValue: UInt8

  /// Ignore case.
  static var c: Self { Self(rawValue: 1) }
  /// Ignore diacritics.
  static var d: Self { Self(rawValue: 2) }
  /// The text is normalized already, so compare it as it is.
  static var n: Self { Self(rawValue: 4) }
  /// Go by the locale, which no target can.
  static var l: Self { Self(rawValue: 8) }
}

extension OptionLetters {
  /// Reads letters in either case. Nil if one of them is no option.
  init?(_ word: Bytes) {
    self = []
    for letter in word {
      switch letter.lowercasedLetter {
      case "c": insert(.c)
      case "d": insert(.d)
      case "n": insert(.n)
      case "l": insert(.l)
      default: return nil
      }
    }
  }
}

/// An expression as it was written: `price * 2`, on one side of a comparison.
struct ExpressionSyntax {
  /// The form of an expression: `price * 2` is an `operation` on a key and a literal.
  enum Kind {
    /// A constant: `18`, `'Kim'`, `YES` or `nil`.
    case literal(LiteralSyntax)
    /// The place of an argument: `%@`.
    case specifier(Specifier)
    /// A variable: `$name`, without the `$`.
    case variable(Bytes)
    /// The object that is being tested: `SELF`.
    case object
    /// A key of the object: `age`.
    case key(Bytes)
    /// Steps from an expression, as in `$item.qty`, or from the object when there is none, as in `@count`.
    case path(ExpressionSyntax?, SyntaxList<StepSyntax>)
    /// Items in braces: `{1, 2}`.
    case list(SyntaxList<ExpressionSyntax>)
    /// An operator with its one or two operands: `-a` or `a + b`.
    case operation(Function, SyntaxList<ExpressionSyntax>)
    /// A call, whose name has no final colon: `sqrt(x)`, or `add:to` for `add:to:(a, b)`.
    case call(name: Bytes, SyntaxList<ExpressionSyntax>)
    /// The elements of a collection that pass a predicate: `SUBQUERY(items, $i, $i.qty > 1)`.
    case subquery(ExpressionSyntax, variable: Bytes, PredicateSyntax)
    /// A predicate as the argument of a call: the `wins > 9` in `query('Team', wins > 9)`.
    case predicate(PredicateSyntax)
    /// A form that Apple accepts and no target here can run, by its name in a message: `ANYKEY`.
    case unsupported(Bytes)
  }

  private let stored: UnsafePointer<Stored<Kind>>

  @inline(__always) init(_ kind: Kind, range: Range<Int>, height: Int = 0, in arena: inout Arena) {
    stored = arena.store(one: Stored(range: range, height: height, kind: kind))
  }

  var kind: Kind { stored.pointee.kind }
  var range: Range<Int> { stored.pointee.range }
  /// How many levels the tree has below this: 0 for `a`, and 2 for `a + b * c`.
  var height: Int { stored.pointee.height }
}

/// What the arena holds for a predicate or an expression.
private struct Stored<Kind> {
  let range: Range<Int>
  let height: Int
  let kind: Kind
}

/// A constant as it was written.
enum LiteralSyntax {
  /// `nil` or `NULL`.
  case null
  /// `YES`, `NO`, `TRUE` or `FALSE`.
  case bool(Bool)
  /// A whole number: `18`.
  case integer(Int64)
  /// Any other number: `4.5`.
  case double(Double)
  /// A string, without its quotes and escapes: `'Kim'`.
  case string(Bytes)

  var value: QueryValue {
    switch self {
    case .null: .null
    case .bool(let truth): .bool(truth)
    case .integer(let number): .integer(number)
    case .double(let number): .double(number)
    case .string(let bytes): .string(bytes.text)
    }
  }

  /// The negative, if this is a number.
  var negated: LiteralSyntax? {
    switch value.negatedNumber {
    case .integer(let number): .integer(number)
    case .double(let number): .double(number)
    default: nil
    }
  }
}

/// One step of a path: `items[0].sku` has the steps `[0]` and `.sku` after `items`.
enum StepSyntax {
  /// A key: `.city`.
  case key(Bytes)
  /// A name that is a key if one is stored, and otherwise Foundation's method: `.count`.
  case accessor(Accessor)
  /// A collection operator, without its `@`: `.@sum`. `[SIZE]` is read as `.@count`.
  case aggregate(Bytes, Range<Int>)
  /// Keys that an argument gives: `.%K` or `.%@`.
  case specifier(Specifier, Range<Int>)
  /// An element or a key in brackets: `[0]` or `['first name']`. `[FIRST]` is read as `[0]`.
  case index(ExpressionSyntax)
  /// The last element: `[LAST]`.
  case last

  var isSpecifier: Bool { if case .specifier = self { true } else { false } }

  /// Whether the step only lengthens a path, and adds no level to the tree.
  var isKey: Bool {
    switch self {
    case .key: true
    case .accessor(let accessor): accessor != .length
    case .aggregate, .specifier, .index, .last: false
    }
  }
}
