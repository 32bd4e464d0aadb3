import WhereforeCore

// The regular expressions that the server fails on.
extension ServerBehavior {
  private static let longestPattern = 16_384

  /// Why the server fails on a valid pattern, or nil if it does not: `{"name":{"$regex":"\u0000"}}` gets HTTP 500.
  func reasonToFail(on pattern: RegexPattern) -> String? {
    let source = pattern.source.text
    if source.withBytes({ $0.contains { $0 == 0 } }) { return #"takes no NUL in a pattern; write \x00"# }
    if has(.limitsPatternSize), source.utf8.count > Self.longestPattern {
      return "takes patterns of at most 16,384 bytes, and this needs more"
    }
    return nil
  }
}
