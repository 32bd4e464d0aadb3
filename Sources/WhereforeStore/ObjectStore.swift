@_exported import Wherefore

/// Objects kept in an SQLite file, where any query can run on them.
///
///     let store = try ObjectStore(path: "offline.sqlite")
///     try store.pin(players, className: "Player", label: "leaders")
///     try store.createIndex(on: "score", className: "Player")
///     let best = try store.run(ObjectQuery("Player").order(by: .descending("score")).limit(10), as: .user("u1"))
///
/// Each call is one transaction, and blocks until it is done. Any number of tasks and processes may share a file:
/// readers run side by side and see only what was committed, and writers take turns.
public final class ObjectStore: Sendable {
  /// How a store is opened.
  public struct Configuration: Sendable {
    /// What queries are compiled with. The file keeps its own catalog, which one that is given here replaces.
    public var options = CompileOptions()

    /// Whether a file that does not exist is created: true by default.
    public var createsFile = true

    /// How long to wait for a writer in another process: 30 seconds by default.
    public var busyTimeout = Duration.seconds(30)

    /// The size past which a write fails, as it does on a full disk. None by default.
    public var maximumBytes: Int?

    /// Creates the default configuration.
    public init() {}
  }

  /// A name under which objects are pinned.
  public struct Label: Hashable, Sendable {
    /// The name.
    public let name: String

    /// When objects were last pinned to it, or unpinned.
    public let writtenAt: Timestamp

    /// The number of objects that it holds directly.
    public let count: Int
  }

  /// What becomes of a stored object when another copy of it is written.
  @nonexhaustive public enum WriteMode: Sendable {
    /// The copy's keys are written over the stored ones, at every depth, and the rest stay. An ACL is one value.
    case merge
    /// The copy is the whole object, so keys that it lacks are erased.
    case replace
  }

  package let pool: ConnectionPool

  /// Opens a store, or creates one.
  ///
  /// A file that is not a store, or is from a newer release, is refused and left as it was.
  public init(path: String, configuration: Configuration = Configuration()) throws {
    pool = try ConnectionPool(path: path, configuration: configuration)
    if let catalog = configuration.options.catalog, catalog != (try self.catalog()) { try setCatalog(catalog) }
  }

  /// The catalog that the file keeps, if any.
  public func catalog() throws -> SchemaCatalog? { try pool.read(\.directory.catalog) }

  /// Keeps a catalog in the file, for queries to use. From then on a value of another type than its field's is refused,
  /// and this throws if one is stored already.
  public func setCatalog(_ catalog: SchemaCatalog?) throws { try pool.write { try $0.setCatalog(catalog) } }

  /// Indexes a key, which may be dotted, for equality, range, prefix and radius tests. Does nothing if it is indexed.
  ///
  /// The elements of an array are not indexed.
  public func createIndex(on key: String, className: String) throws {
    try pool.write { try $0.createIndex(on: key, className: className) }
  }

  /// Removes the index on a key, if there is one.
  public func removeIndex(on key: String, className: String) throws {
    try pool.write { _ = try $0.removeIndex(on: key, className: className) }
  }
}
