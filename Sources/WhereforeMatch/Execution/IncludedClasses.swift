import WhereforeCore

/// Finds the objects that a projection includes, such as the `Team` of each `Player`.
///
/// A file has no index, so finding any objects in it means reading it all. If a later batch of results needs it again,
/// its rows are put aside in a temporary file and indexed by id.
final class IncludedClasses {
  private let executor: Executor
  private let access: Access?
  private var classesRead: Set<ExactString> = []
  private var readForEarlierBatches: Set<ExactString> = []
  /// Where the row of each visible object is in the spool.
  private var indexes: [ExactString: [ExactString: Range<Int>]] = [:]
  private let spool = Spool(name: "<included rows>")

  init(executor: Executor, access: Access?) {
    self.executor = executor
    self.access = access
  }

  func startBatch() { readForEarlierBatches = classesRead }

  /// The visible objects of a class that have these ids.
  func objects(in className: ExactString, withIds ids: [String]) throws -> [QueryObject] {
    classesRead.insert(className)
    guard executor.sourceForm == .text, readForEarlierBatches.contains(className) else {
      return try executor.objects(in: className.text, withIds: ids, access: access)
    }
    let index = try indexes[className] ?? index(of: className)
    indexes[className] = index
    var objects: [QueryObject] = []
    var unreadable: [String] = []
    for id in ids {
      guard let place = index[ExactString(id)] else { continue }
      if let object = try object(at: place) { objects.append(object) } else { unreadable.append(id) }
    }
    guard !unreadable.isEmpty else { return objects }
    return try objects + reread(unreadable, in: className)
  }

  private func index(of className: ExactString) throws -> [ExactString: Range<Int>] {
    var index: [ExactString: Range<Int>] = [:]
    try executor.forEachRowAndId(in: className.text, access: access) { hits in
      for (position, id) in hits.values.enumerated() {
        // Of objects with one id, the first wins.
        guard let id = id.string.map({ ExactString($0) }), index[id] == nil else { continue }
        index[id] = try putAside(hits.lines[position].dropLast())
      }
    }
    return index
  }

  private func putAside(_ row: some Collection<UInt8>) throws(QueryError) -> Range<Int> {
    let start = spool.count
    try spool.append(row)
    return start..<spool.count
  }

  /// Nil for a row with a bad value.
  private func object(at place: Range<Int>) throws(QueryError) -> QueryObject? {
    var row = [UInt8](repeating: 0, count: place.count)
    try row.withUnsafeMutableBufferPointer { row throws(QueryError) in try spool.read(at: place.lowerBound, into: row) }
    return (try? Hits.value(of: row, limits: executor.limits))?.object
  }

  /// Has the source report rows with bad values, since it knows their lines. If it skips them, they are not tried again.
  private func reread(_ ids: [String], in className: ExactString) throws -> [QueryObject] {
    let objects = try executor.objects(in: className.text, withIds: ids, access: access)
    for id in Set(ids.map { ExactString($0) }).subtracting(objects.compactMap(\.objectId).map { ExactString($0) }) {
      indexes[className]?[id] = nil
    }
    return objects
  }
}
