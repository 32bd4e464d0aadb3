/// Something wrong with a query or its data, or worth knowing about it.
///
/// Its `description` shows the place with a caret:
///
///     error: NOT goes in front of the whole comparison. [misplaced-not]
///       | id NOT IN {1}
///       |    ^~~
///       fix: NOT (id IN {1})
public struct QueryDiagnostic: Hashable, Sendable {
  /// How much a diagnostic matters: `error.diagnostics.filter { $0.severity == .error }`.
  @nonexhaustive public enum Severity: String, Sendable {
    /// The query is not run: `score >` lacks a value.
    case error
    /// The query runs, but may not do what was meant: `name == Sean` compares two keys.
    case warning
    /// The query runs, on the assumption that is named: `tags[0] == 'a'` is written for an array.
    case note
  }

  /// What a diagnostic is about: `diagnostic.kind == .syntax`.
  @nonexhaustive public enum Kind: String, Sendable {
    /// Text outside the grammar: `id NOT IN {1}`.
    case syntax
    /// A missing or unsuitable argument or variable: `score > %d` with no argument.
    case arguments
    /// A value or key of the wrong type for its place: `name > 1` on a String.
    case type
    /// A form that is understood, but not available on the target: `search(bio, 'dragon')` in SQL.
    case unsupported
    /// Output that is right only for one type of field: `tags[0] == 'a'` for Parse, with no schema.
    case assumption
    /// A spelling that Parse's server or SDK answers wrongly: `a == object('x', 1, 'y', 2)` depends on key order.
    case hazard
    /// Input past one of the ``QueryLimits``, or past one of the target's: a query of more than 1 MiB.
    case limit
    /// A fault in the objects or files being read: a line that is not JSON.
    case data
  }

  /// Whether this stops the query: `.error` if it does.
  public package(set) var severity: Severity

  /// What this is about: `.syntax` for `id NOT IN {1}`.
  public var kind: Kind { cause.kind }

  /// A name for the cause that stays the same between releases, such as `misplaced-not`.
  public var code: String { cause.rawValue }

  /// A plain sentence, such as "NOT goes in front of the whole comparison." It never holds the value of an argument.
  public package(set) var message: String

  /// The file that the text came from, if any: `schema.json`.
  public package(set) var file: String?

  /// The place in the text, in Unicode scalars from 0: 3 for the NOT of `id NOT IN {1}`.
  public package(set) var offset: Int?

  /// The line of the place, from 1: 1 for `id NOT IN {1}`.
  public package(set) var line: Int?

  /// The column of the place, in Unicode scalars from 1: 4 for the NOT of `id NOT IN {1}`.
  public package(set) var column: Int?

  /// The whole corrected query, where the correction is certain: `NOT (id IN {1})`.
  public package(set) var fix: String?

  package let cause: DiagnosticCode
  package var excerpt: Excerpt?
  /// The first place after what it marks.
  package var end: SourceText.Position?

  /// What it marks, in Unicode scalars.
  package var scalars: Range<Int>? { offset.map { $0..<max($0, end?.offset ?? $0) } }

  package init(_ code: DiagnosticCode, _ message: String, at origin: Origin = .unknown, severity: Severity? = nil) {
    self.cause = code
    self.message = origin.isHidden ? "This concerns a rule on who may read a row, which is not shown." : message
    self.severity = severity ?? code.severity
    if let source = origin.source { place(at: origin.range, in: source) }
  }
}

extension QueryDiagnostic {
  /// Creates a diagnostic about a whole file.
  package init(_ code: DiagnosticCode, _ message: String, inFile file: String, severity: Severity? = nil) {
    self.init(code, message, severity: severity)
    self.file = file
  }

  /// The warning that the schema, the store or the server has no such class, with the nearest name that it has.
  package static func noClass(_ name: String, in holder: String, among known: [String]) -> QueryDiagnostic {
    let hint = Spelling.hint(for: name, among: known)
    return QueryDiagnostic(.unknownClass, "The \(holder) has no class \(name.quoted).\(hint)")
  }
}
