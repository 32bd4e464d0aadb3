import WhereforeCore

/// One clause's regular expression, and the place to blame if it fails.
final class RegexSearch: Sendable {
  private let regex: (any CompiledRegex)?
  private let compiler: RegexCompiler
  private let origin: Origin

  init(_ pattern: RegexPattern?, compiler: RegexCompiler?, at origin: Origin) throws(QueryError) {
    guard let compiler else { throw RegexCompilers.unavailable(at: origin) }
    (self.compiler, self.origin) = (compiler, origin)
    regex = if let pattern { try compiler(pattern, origin) } else { nil }
  }

  func finds(in text: Bytes, _ scratch: inout Scratch) -> Bool { regex.map { run($0, on: text, &scratch) } ?? false }

  /// MATCHES with a pattern that comes from the row.
  func matches(_ text: Bytes, pattern source: String, options: TextOptions, _ scratch: inout Scratch) -> Bool {
    do throws(QueryError) {
      let pattern = try RegexPattern(wholeMatch: source, options: options, at: origin)
      let subject = options.intersection(.diacriticInsensitive).fold(text, in: &scratch.arena)
      return run(try compiler(pattern, origin), on: subject, &scratch)
    } catch {
      scratch.fail(error)
      return false
    }
  }

  private func run(_ regex: any CompiledRegex, on text: Bytes, _ scratch: inout Scratch) -> Bool {
    guard scratch.fault == nil else { return false }
    if let answer = regex.occurs(in: text, scratch: &scratch.regexState) { return answer }
    scratch.fail(RegexCompilers.exhausted(at: origin))
    return false
  }
}

/// A pattern that the caller's own engine compiled.
private final class ForeignRegex: CompiledRegex {
  private let test: @Sendable (String) throws -> Bool

  init(_ test: @escaping @Sendable (String) throws -> Bool) { self.test = test }

  func occurs(in text: Bytes, scratch: inout AnyObject?) -> Bool? { try? test(text.text) }
}

package enum RegexCompilers {
  package static func unavailable(at origin: Origin) -> QueryError {
    QueryError(
      .regexUnavailable, "This regular expression needs an engine: enable the PCRE2 trait, or supply a RegexEngine.",
      at: origin)
  }

  package static func exhausted(at origin: Origin) -> QueryError {
    QueryError(
      .regexLimit, "The regular expression needs more work than the limit allows on one of the strings.", at: origin)
  }

  /// The caller's engine, or else PCRE2 if it is built in.
  package static func compiler(preferring engine: (any RegexEngine)?, limits: QueryLimits) -> RegexCompiler? {
    guard let engine else {
      #if PCRE2
        return RegexCompiler { pattern, origin throws(QueryError) in
          try PCRE2Regex(pattern, steps: limits.regexSteps, at: origin)
        }
      #else
        return nil
      #endif
    }
    return RegexCompiler { pattern, origin throws(QueryError) in
      do { return ForeignRegex(try engine.compile(pattern.withInlineOptions)) } catch {
        throw QueryError(.invalidRegex, "The regular expression is not valid: \(error).", at: origin)
      }
    }
  }
}
