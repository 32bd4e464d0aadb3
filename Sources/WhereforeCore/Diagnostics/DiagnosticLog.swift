/// Collects diagnostics, so that independent faults are reported together.
///
///     var log = DiagnosticLog()
///     log.report(.unknownKey, message, at: origin)
///     let warnings = try log.finish()
package struct DiagnosticLog {
  /// The most errors that are kept, and the most warnings and notes. Placing each one reads the text before it.
  private static let capacity = 100

  package private(set) var diagnostics: [QueryDiagnostic] = []
  package private(set) var errorCount = 0
  private var seen = SmallSet<Sighting>()
  private let showsPlaces: Bool

  /// A message at a place, such as offset 12. The same sighting is reported only once.
  private struct Sighting: Hashable {
    let message: String
    let start: Int?
  }

  /// Turn `showsPlaces` off to skip lines, excerpts and fixes, if all that matters is whether there is an error.
  package init(showsPlaces: Bool = true) { self.showsPlaces = showsPlaces }

  package var hasErrors: Bool { errorCount > 0 }
  package var isFull: Bool { errorCount >= Self.capacity }

  package mutating func report(
    _ code: DiagnosticCode, _ message: String, at origin: Origin = .unknown, severity: QueryDiagnostic.Severity? = nil,
    fix: @autoclosure () -> String? = nil
  ) {
    let start = origin.source == nil ? nil : origin.range.lowerBound
    guard admits(severity ?? code.severity, Sighting(message: message, start: start)) else { return }
    var diagnostic = QueryDiagnostic(code, message, at: showsPlaces ? origin : .unknown, severity: severity)
    diagnostic.fix = showsPlaces ? fix() : nil
    diagnostics.append(diagnostic)
  }

  package mutating func add(_ found: [QueryDiagnostic]) {
    for diagnostic in found {
      let sighting = Sighting(message: diagnostic.message, start: diagnostic.offset)
      if admits(diagnostic.severity, sighting) { diagnostics.append(diagnostic) }
    }
  }

  /// Runs a step that may fail, and keeps its diagnostics if it does.
  package mutating func attempt<Value>(_ step: () throws(QueryError) -> Value) -> Value? {
    do { return try step() } catch { add(error.diagnostics) }
    return nil
  }

  /// Throws if there is an error, and otherwise gives the warnings and notes. With `strict`, those are errors too.
  @discardableResult
  package func finish(strict: Bool = false) throws(QueryError) -> [QueryDiagnostic] {
    guard hasErrors || (strict && !diagnostics.isEmpty) else { return diagnostics }
    var found = diagnostics
    for index in found.indices where strict { found[index].severity = .error }
    throw QueryError(found)
  }

  /// Whether a diagnostic is new and there is room for it. If so, it is counted.
  private mutating func admits(_ severity: QueryDiagnostic.Severity, _ sighting: Sighting) -> Bool {
    let held = severity == .error ? errorCount : diagnostics.count - errorCount
    guard held < Self.capacity, seen.insert(sighting) else { return false }
    if severity == .error { errorCount += 1 }
    return true
  }
}
