/// A regular expression that finds the segments of a wildcard pattern in order, with any text for each `*`.
///
///     WildcardSearch(segments: ["a", "b", ""]).source   // ^a(?>.*?b), for a*b*
struct WildcardSearch {
  private(set) var source: String
  /// Whether it has a `.` of its own, which must match across lines.
  private(set) var usesDot = false

  /// `segments` is what stands before, between and after the `*`s.
  init(segments: [String]) {
    let first = segments.first ?? ""
    guard segments.count > 1, let last = segments.last else {
      source = "^" + first + #"\z"#
      return
    }
    let middle = segments.dropFirst().dropLast()
    let ending = last.isEmpty ? "" : last + #"\z"#
    // One segment that may start anywhere is simply searched for.
    if first.isEmpty, middle.count(where: { !$0.isEmpty }) + (ending.isEmpty ? 0 : 1) == 1 {
      source = middle.first { !$0.isEmpty } ?? ending
      return
    }
    // The earliest place for each segment is the best, and atomic groups keep the server from trying the others.
    source = "^" + first + middle.map { "(?>.*?\($0))" }.joined()
    if !last.isEmpty { source += ".*" + ending }
    usesDot = !middle.isEmpty || !last.isEmpty
  }
}
