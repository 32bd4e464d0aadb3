import Wherefore
import WhereforeCSQLite

/// Lends each transaction a connection of its own, so that readers run side by side, and beside one writer.
///
///     try pool.read { reader in reader.classNames }
///     try pool.write { writer in try writer.remove(label: "leaders") }
package final class ConnectionPool: @unchecked Sendable {
  private static let idleCapacity = 8

  /// A connection and the directory as it last saw it, which is read again only after a change such as a new class.
  private final class Loan {
    let connection: Connection
    /// SQLite's count of the commits that other connections made, as it was last read.
    var dataVersion: Int64?
    private var known: Directory?

    init(_ connection: Connection) { self.connection = connection }

    func directory() throws -> Directory {
      if let known, known.revision == (try connection.integer("SELECT revision FROM facts")) { return known }
      let directory = try Directory(reading: connection)
      known = directory
      return directory
    }
  }

  let feed: ChangeFeed
  private let file: StoreFile
  private let settledDoubts = SettledDoubts()
  private let lending = Lock()
  private var idle: [Loan] = []
  /// Writers in this process take turns here. Waiting on SQLite's lock would mean polling.
  let writing = Lock()
  /// The loan of the transaction that is writing. Only the thread that holds `writing` sees it, and its calls join in.
  private var open: Loan?
  private var transactionCount = 0
  /// What that transaction has changed, if the store is observed.
  private var log: ChangeLog?
  /// Every write goes through this one connection, so any commit that it did not make is another process's.
  private var writerLoan: Loan?
  /// For a store that cannot be written to, how its files last looked.
  private var stamps: [UInt64]?
  private var holdsWriteLock = false

  /// Whether a transaction has looked for other processes' commits, and since then has held SQLite's write lock.
  private var isShuttingOthersOut: Bool {
    get { lending.holding { holdsWriteLock } }
    set { lending.holding { holdsWriteLock = newValue } }
  }

  /// The number of the transaction that this thread is writing in, if it is.
  var currentTransaction: Int? { writing.ifAvailable { open == nil ? nil : transactionCount } }

  var configuration: ObjectStore.Configuration { file.configuration }

  init(path: String, configuration: ObjectStore.Configuration) throws {
    file = try StoreFile(path: path, configuration: configuration)
    feed = ChangeFeed(configuration: configuration)
    do {
      idle = [Loan(try file.open(mayCreate: configuration.createsFile))]
    } catch let error as QueryError where error.isCaused(by: .storeReadOnly, .storeFull) {
      // A store that exists can still be read.
      guard (try? file.withReadOnlyConnection { _ in }) != nil else { throw error }
      return
    }
    // Each write begins by rebuilding the indexes of another SQLite. Until one does, queries do without them.
    if try read(\.directory.hasStaleIndexes) { writeIfFree { _ in } }
  }

  package func read<Value>(_ body: (StoreReader) throws -> Value) throws -> Value {
    try read(starting: { _ in }, body)
  }

  /// Reads a snapshot, and tells `body` the version of the last commit in it.
  func readAtKnownVersion<Value>(_ body: (StoreReader, ChangeFeed.Version) throws -> Value) throws -> Value {
    var version = ChangeFeed.Version(number: 0, isCertain: false)
    func start(on connection: Connection) throws {
      version = try feed.version {
        // SQLite takes the snapshot at a transaction's first read.
        _ = try connection.integer("SELECT revision FROM facts")
        return hasPublishedOtherWriters()
      }
    }
    // What is found now has a version before the snapshot's, and so costs one run of the query and not two.
    lookForOtherWriters()
    return try read(starting: start) { try body($0, version) }
  }

  private func read<Value>(starting start: (Connection) throws -> Void, _ body: (StoreReader) throws -> Value) throws
    -> Value
  {
    func read(on loan: Loan) throws -> Value {
      try start(loan.connection)
      return try body(
        StoreReader(
          connection: loan.connection, directory: try loan.directory(), options: configuration.options,
          settledDoubts: settledDoubts))
    }
    if let loan = writing.ifAvailable({ open }) { return try read(on: loan) }
    guard let loan = try borrowUnlessUnwritable() else {
      return try file.withReadOnlyConnection { connection in
        try connection.transaction(writes: false) { try read(on: Loan(connection)) }
      }
    }
    defer { giveBack(loan) }
    return try loan.connection.transaction(writes: false) { try read(on: loan) }
  }

  package func write<Value>(_ body: (StoreWriter) throws -> Value) throws -> Value {
    try transaction(waits: true) { try change(on: $0, body) }
  }

  /// Writes only if no other writer is busy, and ignores a failure. It is for upkeep by readers. Tells whether it
  /// wrote.
  @discardableResult
  func writeIfFree(_ body: (StoreWriter) throws -> Void) -> Bool {
    writing.ifAvailable { try? transaction(waits: false) { try change(on: $0, body) } } != nil
  }

  /// Makes one transaction of all that this thread reads and writes in `body`.
  func transaction<Value>(_ body: () throws -> Value) throws -> Value {
    try transaction(waits: true) { _ in try body() }
  }

  private func change<Value>(on loan: Loan, _ body: (StoreWriter) throws -> Value) throws -> Value {
    let limits = configuration.options.limits
    let writer = try StoreWriter(connection: loan.connection, directory: try loan.directory(), limits: limits, log: log)
    let value = try body(writer)
    try writer.finish()
    return value
  }

  private func transaction<Value>(waits: Bool, _ body: (Loan) throws -> Value) throws -> Value {
    try writing.holding {
      if let open { return try savepoint(on: open, body) }
      let loan = try writerLoan ?? borrow()
      open = loan
      transactionCount += 1
      loan.connection.setBusyTimeout(waits ? configuration.busyTimeout : .zero)
      defer {
        open = nil
        log = nil
        isShuttingOthersOut = false
        loan.connection.setBusyTimeout(configuration.busyTimeout)
        writerLoan = loan.connection.isInTransaction ? nil : loan
      }
      func publish(commit: () throws -> Void) throws {
        try feed.publish(log) {
          isShuttingOthersOut = false
          try commit()
        }
      }
      return try loan.connection.transaction(writes: true, committing: publish) {
        try lookForOtherWriters(on: loan)
        isShuttingOthersOut = true
        log = feed.isObserved ? ChangeLog() : nil
        do { return try body(loan) } catch {
          isShuttingOthersOut = false
          throw error
        }
      }
    }
  }

  private func savepoint<Value>(on loan: Loan, _ body: (Loan) throws -> Value) throws -> Value {
    let mark = log?.mark ?? 0
    do { return try loan.connection.savepoint { try body(loan) } } catch {
      log?.rollBack(to: mark)
      throw error
    }
  }

  /// Tells the observers if another process, or another store on this file, has committed since the last look.
  /// False, at once, if another thread has the connection that can tell.
  @discardableResult
  func lookForOtherWriters() -> Bool {
    let hasLooked: Bool? = writing.ifAvailable {
      do {
        let loan = try writerLoan ?? borrow()
        writerLoan = loan
        try lookForOtherWriters(on: loan)
      } catch {
        let latest = file.stamps
        if latest != stamps { feed.publishUnknownChanges() }
        stamps = latest
      }
      return true
    }
    return hasLooked == true
  }

  /// Whether the observers are sure to have been told of all that other processes have committed so far.
  private func hasPublishedOtherWriters() -> Bool {
    // A writer is between those two states for microseconds, unless it is itself waiting for another process.
    for _ in 0..<10 {
      if isShuttingOthersOut || lookForOtherWriters() { return true }
      usleep(20)
    }
    return false
  }

  private func lookForOtherWriters(on loan: Loan) throws {
    let latest = try loan.connection.integer("PRAGMA data_version")
    if latest != loan.dataVersion { feed.publishUnknownChanges() }
    loan.dataVersion = latest
  }

  private func borrow() throws -> Loan { try lending.holding { idle.popLast() } ?? Loan(try file.open()) }

  private func borrowUnlessUnwritable() throws -> Loan? {
    do { return try borrow() } catch let error as QueryError where error.isCaused(by: .storeReadOnly, .storeFull) {
      return nil
    }
  }

  private func giveBack(_ loan: Loan) {
    guard !loan.connection.isInTransaction else { return }
    lending.holding { if idle.count < Self.idleCapacity { idle.append(loan) } }
  }
}
