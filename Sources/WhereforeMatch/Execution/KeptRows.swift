import WhereforeCore

/// The rows of a source that never changes, kept in memory so that many small runs can find them by id.
///
/// A class is read when it is first needed: `KeptRows(files, limits: limits)` scans each file once at most.
package final class KeptRows: RowSource {
  private struct Objects {
    var all: [QueryObject] = []
    var positions: [ExactString: [Int]] = [:]
  }

  private let source: any RowSource
  private let executor: Executor
  private let lock = Lock()
  private var classes: [ExactString: Objects] = [:]

  package init(_ source: any RowSource, limits: QueryLimits) {
    self.source = source
    executor = Executor(source: source, limits: limits)
  }

  package var form: RowForm { .objects }

  package func has(_ className: String) -> Bool { lock.holding { source.has(className) } }

  package func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    let objects = try lock.holding { try self.objects(in: className) }
    guard let ids else { return try program.scan(objects.all, take: take) }
    let positions = ids.flatMap { objects.positions[ExactString($0)] ?? [] }
    try program.scan(positions.map { objects.all[$0] }, take: take)
  }

  private func objects(in className: String) throws -> Objects {
    if let known = classes[ExactString(className)] { return known }
    var objects = Objects()
    try executor.forEachObject(of: ResolvedQuery(className: className, filter: .constant(true)), keys: nil) { object in
      if let id = object.objectId { objects.positions[ExactString(id), default: []].append(objects.all.count) }
      objects.all.append(object)
    }
    classes[ExactString(className)] = objects
    return objects
  }
}
