import WhereforeCore

/// Applies a projection to results, and hides what the viewer may not read.
///
/// For example, selecting `name` drops `score`, and including `team` replaces that pointer by its object.
package struct Shaper {
  private let shape: ProjectionTree
  private let isConfidential: Bool
  private let className: String
  private let included: IncludedClasses
  private let executor: Executor
  private let redactor: Redactor?
  /// Whether a pointer that is to be included stays as it is, for want of a source.
  package var keepsPointers = false

  package init(for query: ResolvedQuery, executor: Executor) {
    let projection = query.shape.projection
    self.shape = ProjectionTree(projection)
    self.isConfidential = projection.isConfidential
    self.className = query.className
    self.included = IncludedClasses(executor: executor, access: query.access)
    self.executor = executor
    self.redactor = query.access.map { Redactor(access: $0, executor: executor) }
  }

  /// Whole results, without what the viewer may not read.
  func redact(_ hits: Hits) throws -> Hits { try redactor?.redact(hits, of: className) ?? hits }

  /// How many results to shape at once. Objects that are all in memory are read once for all the results.
  var batchSize: Int {
    guard !shape.below.isEmpty || shape.includesAll else { return 1 }
    return executor.sourceForm == .objects ? .max : executor.sizes.includeBatch
  }

  package func shape(_ results: [QueryValue]) throws -> [QueryValue] {
    let results = try redact(Hits(count: results.count, values: results)).values
    included.startBatch()
    var pass = Narrowing(isConfidential: isConfidential)
    if !executor.hasSource { for pointer in redactor?.hidden ?? [] { pass.fetched[pointer] = .some(nil) } }
    while true {
      let shaped = results.map { pass.narrow(result: $0, to: shape) }
      guard !pass.wanted.isEmpty, !keepsPointers else { return shaped }
      for (className, pointers) in Dictionary(grouping: pass.wanted, by: { ExactString($0.className) }) {
        for pointer in pointers { pass.fetched[pointer] = .some(nil) }
        let objects = try included.objects(in: className, withIds: pointers.map(\.objectId))
        // Of objects with one id, the first wins.
        for object in objects.reversed() {
          let pointer = ObjectPointer(className: className.text, objectId: object.objectId ?? "")
          pass.fetched[pointer] = try redactor?.redact(object, of: className.text) ?? object
        }
      }
      pass.wanted = []
    }
  }
}
