/// A language whose source files are searched for queries: `.swift` for `Feed.swift`.
enum Language {
  /// Calls are written `NSPredicate(format: "a == 1")`.
  case swift
  /// Calls are written `[NSPredicate predicateWithFormat:@"a == 1"]`. Objective-C++ counts too.
  case objectiveC
}

/// One token of a source file. `f("a")` has four: a word, a symbol, a string and a symbol.
struct CodeToken {
  /// What a token is, as far as finding calls needs to know: `(` is a `.symbol`.
  enum Kind: Equatable {
    /// A name, a keyword or a number: `NSPredicate`, `func`, `12`.
    case word
    /// One byte of punctuation: `(`.
    case symbol(UInt8)
    /// A string literal such as `"a == 1"`, as an index into the file's literals.
    case string(Int)
    /// A character, a regular expression or a line for the preprocessor: `'a'`, `/a+/`, `#import "A.h"`.
    case other

    /// The index of a string among the file's literals.
    var literal: Int? { if case .string(let index) = self { index } else { nil } }
  }

  let kind: Kind
  let range: Range<Int>

  func isSymbol(_ symbol: Unicode.Scalar) -> Bool { kind == .symbol(UInt8(truncatingIfNeeded: symbol.value)) }
}

/// Where the parts of a string literal such as `#"a == \#(b)"#` are. It is decoded only if it is a format.
struct StringLiteral {
  /// What stands between the quotes.
  var body: Range<Int>
  /// The number of `#` that an escape needs after its backslash, or nil if there are no escapes.
  var pounds: Int? = 0
  var isMultiline = false
  var isClosed = false
  /// The range of each `\(…)`, from its backslash through its closing parenthesis.
  var interpolations: [Range<Int>] = []
}
