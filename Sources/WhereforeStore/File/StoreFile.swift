import Wherefore
import WhereforeCSQLite

/// Opens connections to the file of a store. Any other file is refused before anything can change it.
///
///     let connection = try StoreFile(path: "offline.sqlite", configuration: configuration).open(mayCreate: true)
struct StoreFile: Sendable {
  /// Absolute, so that later connections find the same file wherever the working directory has moved.
  let path: String
  let configuration: ObjectStore.Configuration

  /// Creates the file if the configuration asks for that, but does not look into it.
  init(path: String, configuration: ObjectStore.Configuration) throws {
    self.path = try Connection(path: path, createsFile: configuration.createsFile).absolutePath
    self.configuration = configuration
  }

  /// A connection that can write, to a file of the present format.
  func open(mayCreate: Bool = false) throws -> Connection {
    let connection = try Connection(path: path, createsFile: false, options: configuration.options)
    connection.setBusyTimeout(configuration.busyTimeout)
    // A newer format may show only in the log, which closing would otherwise copy into the file.
    wherefore_checkpoint_on_close(connection.handle, 0)
    if try isEmpty(connection), mayCreate { try create(on: connection) }
    let version = try format(of: connection)
    wherefore_checkpoint_on_close(connection.handle, 1)
    try useWriteAheadLog(connection)
    try connection.execute(script: "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216")
    if version < StoreFormat.version { try migrate(on: connection) }
    if let bytes = configuration.maximumBytes, let pageSize = try connection.integer("PRAGMA page_size") {
      try connection.execute(script: "PRAGMA max_page_count = \(max(1, Int64(bytes) / pageSize))")
    }
    return connection
  }

  /// Lends a connection that writes nothing, for a directory that is read-only or a disk that is full.
  func withReadOnlyConnection<Value>(_ body: (Connection) throws -> Value) throws -> Value {
    if let connection = try? openForReading(parameters: "mode=ro") { return try body(connection) }
    // Readers share an index of the log through a file, which cannot be made here. So no writer knows of this reader,
    // and the files are compared before and after instead.
    let before = stamps
    let hasLog = before.last != 0
    let connection = try openForReading(parameters: hasLog ? "vfs=unix-none" : "immutable=1", isAlone: hasLog)
    let result = Result { try body(connection) }
    guard stamps == before else {
      throw QueryError(.storeBusy, "Another process changed the store while it was being read.", inFile: path)
    }
    return try result.get()
  }

  /// Numbers that change when the file or its log does.
  var stamps: [UInt64] { [wherefore_file_stamp(path), wherefore_file_stamp(path + "-wal")] }

  private func openForReading(parameters: String, isAlone: Bool = false) throws -> Connection {
    let connection = try Connection(reading: path, parameters: parameters, options: configuration.options)
    connection.setBusyTimeout(configuration.busyTimeout)
    wherefore_checkpoint_on_close(connection.handle, 0)
    // SQLite then keeps the index of the log in memory.
    if isAlone { try connection.execute(script: "PRAGMA locking_mode = EXCLUSIVE") }
    try connection.execute(script: "PRAGMA temp_store = MEMORY")
    if try format(of: connection) < StoreFormat.version { try StoreFormat.standInForMigration(on: connection) }
    return connection
  }

  private func create(on connection: Connection) throws {
    try connection.transaction(writes: true) {
      // Another process may have got here first.
      guard try connection.integer("SELECT count(*) FROM sqlite_schema") == 0 else { return }
      try connection.execute(script: StoreFormat.first)
      try StoreFormat.migrate(connection, limits: configuration.options.limits)
    }
  }

  private func migrate(on connection: Connection) throws {
    try connection.transaction(writes: true) {
      guard try format(of: connection) < StoreFormat.version else { return }
      try StoreFormat.migrate(connection, limits: configuration.options.limits)
    }
  }

  private func isEmpty(_ connection: Connection) throws -> Bool {
    // SQLite's header has 100 bytes, with two big-endian fields of four bytes for the application.
    let versionOffset = 60
    let applicationIdOffset = 68
    var header = [UInt8](repeating: 0, count: 100)
    var size: sqlite3_int64 = 0
    guard wherefore_read_header(connection.handle, &header, 100, &size) == SQLITE_OK else {
      throw QueryError(.unreadableFile, "The file cannot be read.", inFile: path)
    }
    guard size > 0 else { return true }
    func field(at offset: Int) -> Int64 { header[offset..<offset + 4].reduce(0) { $0 << 8 | Int64($1) } }
    let isSQLite = header.starts(with: "SQLite format 3\0".utf8)
    let applicationId = isSQLite ? field(at: applicationIdOffset) : nil
    _ = try checkedFormat(applicationId: applicationId, version: field(at: versionOffset))
    // If the transaction that made the store was cut short, this read rolls it back to nothing.
    return try connection.integer("SELECT count(*) FROM sqlite_schema") == 0
  }

  private func format(of connection: Connection) throws -> Int64 {
    try checkedFormat(
      applicationId: try connection.integer("PRAGMA application_id"),
      version: try connection.integer("PRAGMA user_version"))
  }

  private func checkedFormat(applicationId: Int64?, version: Int64?) throws(QueryError) -> Int64 {
    guard applicationId == StoreFormat.applicationId, let version, version >= 1 else {
      throw QueryError(.foreignStore, "This is not a Wherefore store, so it was left alone.", inFile: path)
    }
    guard version <= StoreFormat.version else {
      let message = "The store has format \(version), and this release reads only up to \(StoreFormat.version)."
      throw QueryError(.newerStore, message, inFile: path)
    }
    return version
  }

  /// Switches to the log, so that readers never wait for a writer. SQLite does not wait for the lock that the switch
  /// needs, so this retries.
  private func useWriteAheadLog(_ connection: Connection) throws(QueryError) {
    var waited = Duration.zero
    while true {
      do { return try connection.execute(script: "PRAGMA journal_mode = WAL") } catch {
        guard error.isCaused(by: .storeBusy), waited < configuration.busyTimeout else { throw error }
        waited += .milliseconds(sqlite3_sleep(5))
      }
    }
  }
}

extension QueryError {
  func isCaused(by codes: DiagnosticCode...) -> Bool { diagnostics.contains { codes.contains($0.cause) } }
}
