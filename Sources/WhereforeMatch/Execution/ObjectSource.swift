import WhereforeCore

/// Where a query that runs in memory finds its objects, and those of its sub-queries, includes and roles.
///
/// A dictionary from class names to objects is one. The members of a Relation are rows with an `owningId` and a
/// `relatedId`, in a class named `_Join:<key>:<owning class>`, as in Parse Server's database.
public protocol ObjectSource {
  /// The objects of a class, which are read once and in order.
  associatedtype Objects: Sequence<QueryObject>

  /// All the objects of a class; none if there is no such class.
  func objects(in className: String) throws -> Objects

  /// At least those objects of a class that have these ids. Implement it if you can find them without reading all.
  func objects(in className: String, withIds ids: [String]) throws -> Objects
}

extension ObjectSource {
  /// All the objects of the class.
  public func objects(in className: String, withIds ids: [String]) throws -> Objects { try objects(in: className) }
}

extension Dictionary: ObjectSource where Key == String, Value == [QueryObject] {
  /// The objects stored under a class name.
  public func objects(in className: String) -> [QueryObject] { self[className] ?? [] }
}

/// How a source keeps its rows.
package enum RowForm {
  /// As JSON that can only be read from start to end, such as a file.
  case text
  /// As values, which the caller also wants its results as.
  case objects
  /// In a database, which finds them by id.
  case indexed
}

/// Rows of any kind that a program can run over, such as the files of `wherefore filter`.
package protocol RowSource {
  var form: RowForm { get }

  /// Hands on the hits in order, until `take` answers false. Only rows with one of `ids`, if given, can match.
  func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws

  /// False if the class is known to be left out, so that a pointer to it cannot be told from one that leads nowhere.
  func has(_ className: String) -> Bool
}

extension RowSource {
  package func has(_ className: String) -> Bool { true }
}

/// The rows of an ``ObjectSource``: `ObjectRows(["Team": teams])`.
package struct ObjectRows<Source: ObjectSource>: RowSource {
  private let source: Source
  /// A matcher may come to need a class while several tasks use it, and the source need not be safe to share.
  private let lock = Lock()

  package init(_ source: Source) { self.source = source }

  package var form: RowForm { .objects }

  package func has(_ className: String) -> Bool {
    guard Source.self == [String: [QueryObject]].self else { return true }
    return (source as? [String: [QueryObject]])?[className] != nil
  }

  package func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    try lock.holding {
      let objects =
        if let ids { try source.objects(in: className, withIds: ids) } else { try source.objects(in: className) }
      try program.scan(objects, take: take)
    }
  }
}

extension Program {
  /// Hands on the hits among some objects, until `take` answers false.
  package func scan(_ objects: some Sequence<QueryObject>, take: (Hits) throws -> Bool) throws {
    var evaluator = Evaluator(self)
    var hits = Hits()
    for object in objects {
      if plainnessSlot != nil { evaluator.scratch.isPlainRow = object.isPlainJSON }
      guard try evaluator.collect(object, for: self, into: &hits) else { continue }
      guard try take(hits) else { return }
      hits.removeAll()
    }
  }
}

extension QueryObject {
  /// Whether this, as a row of a file, is no Parse object. It then holds its dates as text.
  var isPlainJSON: Bool { self["objectId"] == nil }
}

extension Evaluator {
  fileprivate mutating func collect(_ object: QueryObject, for program: Program, into hits: inout Hits)
    throws(QueryError) -> Bool
  {
    defer { withExtendedLifetime(object) {} }
    let row = program.row(object)
    guard try matches(row) else { return false }
    guard !program.onlyCounts else {
      hits.count += 1
      return true
    }
    try collect(row, for: program, into: &hits) { $0.values.append(.object(object)) }
    return true
  }
}
