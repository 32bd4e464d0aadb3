import WhereforeCore

extension DataSample {
  /// The warnings about the keys that the query names in other classes, such as `wns` in `query('Team', wns > 1)`.
  ///
  /// Each class is read until its keys are found. `source` gives rows that are shown to a sample as they are scanned.
  package func diagnosticsOfOtherClasses(executor: Executor, source: (DataSample) -> some RowSource)
    -> [QueryDiagnostic]
  {
    var found: [QueryDiagnostic] = []
    // What a class hands on to the next is a shorter path, so this ends.
    var pending = elsewhere
    while let className = pending.first?.className {
      let expected = pending.filter { $0.className == className }.map(\.expectation)
      pending.removeAll { $0.className == className }
      // A schema has judged the keys of its classes already.
      guard executor.catalog?.fields(of: className) == nil else { continue }
      let everyRow = ResolvedQuery(className: className, filter: .constant(true), access: access)
      let sample = DataSample(expected, of: everyRow)
      sample.otherClass = className
      do {
        try sample.limitToVisibleRows(of: everyRow, executor: executor)
        let program = try executor.program(for: everyRow)
        try source(sample).scan(className, ids: nil, with: program) { _ in !sample.isSatisfied }
      } catch {
        // The query has run, so it did not need what cannot be read.
        continue
      }
      found += sample.diagnostics
      pending += sample.elsewhere
    }
    return found
  }
}
