/// Runs regular expressions in place of the built-in engine, which is PCRE2 on Linux and `NSRegularExpression` elsewhere.
///
///     struct SwiftRegexEngine: RegexEngine {
///       func compile(_ pattern: String) throws -> @Sendable (String) throws -> Bool {
///         _ = try Regex(pattern)
///         return { try Regex(pattern).matchingSemantics(.unicodeScalar).firstMatch(in: $0) != nil }
///       }
///     }
///     options.regexEngine = SwiftRegexEngine()
///
/// Patterns arrive in the part of PCRE2's syntax that other engines read alike, with their options and classes written
/// out: `^ab\d` with `i` arrives as `\A[Aa][Bb][0-9]`. The engine must match Unicode scalars, with no option set.
public protocol RegexEngine: Sendable {
  /// Compiles a pattern into a test of whether it occurs in a string.
  ///
  /// Throw for a pattern that is invalid. The test should throw, not answer false, if it gives up on a string.
  func compile(_ pattern: String) throws -> @Sendable (String) throws -> Bool

  /// Whether the engine is PCRE2 itself, in UTF mode. By default it is not.
  ///
  /// Such an engine is given each pattern as it was written, with its options in front, as in `(?i)^ab\d`. It also
  /// gets those that are refused for other engines, such as the recursive `\((?R)*\)`.
  var isPCRE2: Bool { get }
}

extension RegexEngine {
  /// False, so patterns arrive written out: `\d` as `[0-9]`.
  public var isPCRE2: Bool { false }
}

/// A compiled pattern, as the matcher calls it: `regex.occurs(in: text, scratch: &state)`.
package protocol CompiledRegex: AnyObject, Sendable {
  /// Nil if the engine gave up. `scratch` is the caller's, to keep between calls on one thread.
  func occurs(in text: Bytes, scratch: inout AnyObject?) -> Bool?

  /// Why the engine gave up on this text, if it was not for the amount of work.
  func refusal(of text: Bytes, at origin: Origin) -> QueryError?
}

extension CompiledRegex {
  package func refusal(of text: Bytes, at origin: Origin) -> QueryError? { nil }
}

/// An engine as the library drives it, such as PCRE2: it takes a limit on work, and fails with diagnostics.
package protocol RegexDriver: Sendable {
  func compile(_ pattern: RegexPattern, steps: Int, at origin: Origin) throws(QueryError) -> any CompiledRegex
}

/// An engine and its limit on work. `try compiler(pattern, origin)` compiles a pattern, or throws why it cannot.
///
/// It holds no closure, because the type of a stored closure with typed throws needs iOS 18's runtime.
/// It is a class, so that every compilation can carry one for the price of a reference.
package final class RegexCompiler: Sendable {
  private let driver: any RegexDriver
  private let steps: Int

  package init(_ driver: any RegexDriver, steps: Int) {
    self.driver = driver
    self.steps = steps
  }

  package func callAsFunction(_ pattern: RegexPattern, _ origin: Origin) throws(QueryError) -> any CompiledRegex {
    try driver.compile(pattern, steps: steps, at: origin)
  }

  /// Throws if the pattern has a mistake. One that only this engine cannot run passes, since a server may run it.
  package func validate(_ pattern: RegexPattern, at origin: Origin) throws(QueryError) {
    do {
      _ = try self(pattern, origin)
    } catch {
      guard error.diagnostics.allSatisfy({ $0.cause == .regexUnavailable }) else { throw error }
    }
  }
}

extension QueryError {
  /// A mistake in a pattern: "The regular expression is not valid: a class is not closed."
  package static func invalidRegex(because reason: String, at origin: Origin) -> QueryError {
    QueryError(.invalidRegex, "The regular expression is not valid: \(reason).", at: origin)
  }
}
