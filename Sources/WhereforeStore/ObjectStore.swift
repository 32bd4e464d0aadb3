import Dispatch
@_exported import Wherefore

/// Objects kept in an SQLite file, where any query can run on them.
///
///     let store = try ObjectStore(path: "offline.sqlite")
///     try store.pin(answer.objects, className: "Player", label: "leaders")
///     var best = try store.fetch(Player.where { $0.score > 1000 }.limit(10), as: .user("u1"))
///     best[0].score += 1
///     try store.save(best[0])
///
/// Each call is one transaction, and blocks until it is done; ``async`` has forms that do not. Any number of
/// tasks and processes may share a file: readers run side by side and see only what was committed, and writers take
/// turns.
public final class ObjectStore: Sendable {
  /// How a store is opened.
  ///
  ///     var configuration = ObjectStore.Configuration()
  ///     configuration.busyTimeout = .seconds(5)
  ///     let store = try ObjectStore(path: "offline.sqlite", configuration: configuration)
  public struct Configuration: Sendable {
    /// What queries are compiled with. The file keeps its own catalog, which one that is given here replaces.
    ///
    ///     configuration.options.catalog = schema
    public var options = CompileOptions()

    /// Whether a file that does not exist is created: `true` by default.
    public var createsFile = true

    /// How long to wait for a writer in another process: `.seconds(30)` by default.
    public var busyTimeout = Duration.seconds(30)

    /// The size past which a write fails as it does on a full disk, such as `100 << 20`. None by default.
    public var maximumBytes: Int?

    /// The most that cached answers may take, such as `1 << 20` for a mebibyte: 32 MiB by default.
    public var maximumCacheBytes = 32 << 20

    /// How often an observed store looks for commits by other processes: `.milliseconds(200)` by default.
    public var pollInterval = Duration.milliseconds(200)

    /// Creates the default configuration: `ObjectStore.Configuration()`.
    public init() {}
  }

  /// A name under which objects are pinned: `try store.label(named: "leaders")`.
  public struct Label: Hashable, Sendable {
    /// The name, such as `"leaders"`.
    public let name: String

    /// When objects were last pinned to it, or unpinned: `Date(label.writtenAt)`.
    public let writtenAt: Timestamp

    /// The number of objects that it holds directly: 10 for ten players, whatever teams they include.
    public let count: Int
  }

  package let pool: ConnectionPool
  let readings = ReadingLog()
  let unrecordedUses = UnrecordedUses()
  /// The queue on which async writes wait their turn, so that together they block only one thread.
  let writingTasks = DispatchQueue(label: "wherefore.store.writer")

  /// Opens a store, or creates one: `try ObjectStore(path: "offline.sqlite")`.
  ///
  /// A file from an earlier release is migrated. One that is not a store, or is from a newer release, is refused and
  /// left as it was. One that cannot be written to can still be read.
  public init(path: String, configuration: Configuration = Configuration()) throws {
    pool = try ConnectionPool(path: path, configuration: configuration)
    if let catalog = configuration.options.catalog, catalog != (try self.catalog()) { try setCatalog(catalog) }
  }

  /// Makes one transaction of all the calls in `body`. No other writer comes between them, and if it throws, none is
  /// kept.
  ///
  ///     try store.transaction { store in
  ///       for var player in try store.fetch(winners, as: .user("u1")) {
  ///         player.score += 1
  ///         try store.save(player)
  ///       }
  ///     }
  ///
  /// The transaction belongs to the calling thread, so `body` must not wait for a write on another.
  @discardableResult
  public func transaction<Value>(_ body: (ObjectStore) throws -> Value) throws -> Value {
    var number: Int?
    do {
      return try pool.transaction {
        number = pool.currentTransaction
        return try body(self)
      }
    } catch {
      if let number { readings.noteRollback(of: number) }
      throw error
    }
  }

  /// The catalog that the file keeps, if any: `try store.catalog()?.classNames`.
  public func catalog() throws -> SchemaCatalog? { try pool.read(\.directory.catalog) }

  /// Keeps a catalog in the file, for queries to use. From then on a value of another type than its field's is refused,
  /// and this throws if one is stored already.
  ///
  ///     try store.setCatalog(schema)
  public func setCatalog(_ catalog: SchemaCatalog?) throws { try pool.write { try $0.setCatalog(catalog) } }

  /// Indexes a key, which may be dotted, for equality, range, prefix and radius tests. Does nothing if it is indexed.
  ///
  ///     try store.createIndex(on: "skills", className: "Player")   // 'flying' IN skills
  ///     try store.createIndex(on: "name", className: "Player")     // name BEGINSWITH[cd] 'zo'
  public func createIndex(on key: String, className: String) throws {
    try pool.write { try $0.createIndex(on: key, className: className) }
  }

  /// Removes the index on a key, if there is one: `try store.removeIndex(on: "skills", className: "Player")`.
  public func removeIndex(on key: String, className: String) throws {
    try pool.write { _ = try $0.removeIndex(on: key, className: className) }
  }
}
