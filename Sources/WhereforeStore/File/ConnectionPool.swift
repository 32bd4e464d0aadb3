import Wherefore

/// Lends each transaction a connection of its own, so that readers run side by side, and beside one writer.
///
///     try pool.read { reader in reader.classNames }
///     try pool.write { writer in try writer.remove(label: "leaders") }
package final class ConnectionPool: @unchecked Sendable {
  private static let idleCapacity = 8

  /// A connection and the directory as it last saw it, which is read again only after a change such as a new class.
  private final class Loan {
    let connection: Connection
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
  let otherWriters: OtherWriters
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

  /// The number of the transaction that this thread is writing in, if it is.
  var currentTransaction: Int? { writing.ifAvailable { open == nil ? nil : transactionCount } }

  var configuration: ObjectStore.Configuration { file.configuration }

  init(path: String, configuration: ObjectStore.Configuration) throws {
    file = try StoreFile(path: path, configuration: configuration)
    feed = ChangeFeed(configuration: configuration)
    otherWriters = OtherWriters(of: file, telling: feed)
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

  /// `start` comes first in the transaction.
  func read<Value>(starting start: (Connection) throws -> Void, _ body: (StoreReader) throws -> Value) throws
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
        otherWriters.writeLock = .notHeld
        loan.connection.setBusyTimeout(configuration.busyTimeout)
        writerLoan = loan.connection.isInTransaction ? nil : loan
      }
      func publish(commit: () throws -> Void) throws {
        try feed.publish(log) {
          otherWriters.writeLock = .notHeld
          try commit()
        }
      }
      otherWriters.writeLock = .requested
      return try loan.connection.transaction(writes: true, committing: publish) {
        otherWriters.look(through: loan.connection)
        otherWriters.writeLock = .held
        log = feed.isObserved ? ChangeLog() : nil
        do { return try body(loan) } catch {
          otherWriters.writeLock = .notHeld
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
      writerLoan = writerLoan ?? (try? borrow())
      otherWriters.look(through: writerLoan?.connection)
      return true
    }
    return hasLooked == true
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
