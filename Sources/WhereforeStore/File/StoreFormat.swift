import CSQLite
import Wherefore

/// The tables of a store, and how a file is known to be one.
enum StoreFormat {
  static let version: Int64 = 1
  /// "Whfr", in the header's field for the application.
  private static let applicationId: Int64 = 0x5768_6672

  /// Tables are numbered because SQLite's names ignore case. Those numbered 0 stay empty, and stand in for any class or
  /// Relation that has no table yet.
  private static let tables = """
    PRAGMA application_id = \(applicationId);
    PRAGMA user_version = \(version);
    CREATE TABLE store (revision INTEGER NOT NULL, catalog TEXT NOT NULL);
    INSERT INTO store VALUES (0, '');
    CREATE TABLE classes (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE relations (id INTEGER PRIMARY KEY, className TEXT NOT NULL, key TEXT NOT NULL, UNIQUE (className, key));
    CREATE TABLE indexes (id INTEGER PRIMARY KEY, class INTEGER NOT NULL, key TEXT NOT NULL, UNIQUE (class, key));
    CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT UNIQUE, writtenAt INTEGER NOT NULL, length INTEGER NOT NULL);
    INSERT INTO labels VALUES (0, NULL, 0, 0);
    CREATE TABLE pins (class INTEGER, object INTEGER, label INTEGER, position INTEGER NOT NULL,
      PRIMARY KEY (class, object, label)) WITHOUT ROWID;
    CREATE INDEX pins_in_order ON pins (label, class, position);
    CREATE TABLE links (class INTEGER, object INTEGER, targetClass INTEGER, target INTEGER,
      PRIMARY KEY (class, object, targetClass, target)) WITHOUT ROWID;
    CREATE INDEX links_by_target ON links (targetClass, target);
    \(objectTable(0))
    \(joinTable(0))
    \(statistics)
    """

  /// SQLite would guess that a label holds ten objects, and so read all of one sooner than use the index on a key.
  private static let statistics = """
    ANALYZE sqlite_schema;
    INSERT INTO sqlite_stat1 VALUES ('pins', 'pins_in_order', '1000000 100000 100000 1');
    ANALYZE sqlite_schema;
    """

  static func objectTable(_ id: Int64) -> String {
    "CREATE TABLE objects_\(id) (id INTEGER PRIMARY KEY, objectId TEXT NOT NULL UNIQUE, doc TEXT NOT NULL);"
  }

  static func joinTable(_ id: Int64) -> String {
    """
    CREATE TABLE members_\(id) (owningId TEXT NOT NULL, relatedId TEXT NOT NULL, UNIQUE (owningId, relatedId));
    CREATE INDEX members_\(id)_by_member ON members_\(id) (relatedId);
    """
  }

  /// Makes a store of an empty file, and refuses any other file that is not one, before anything can change it.
  static func prepare(_ connection: Connection, mayCreate: Bool, waitingUpTo timeout: Int32) throws {
    sqlite3_busy_timeout(connection.handle, timeout)
    // A newer format may show only in the log, which closing would otherwise copy into the file.
    wherefore_checkpoint_on_close(connection.handle, 0)
    if try isEmpty(connection), mayCreate {
      try connection.transaction(writes: true) {
        // Another process may have got here first.
        if try connection.integer("SELECT count(*) FROM sqlite_schema") == 0 { try connection.execute(script: tables) }
      }
    }
    try check(
      applicationId: try connection.integer("PRAGMA application_id"),
      version: try connection.integer("PRAGMA user_version"),
      of: connection)
    wherefore_checkpoint_on_close(connection.handle, 1)
    try useWriteAheadLog(connection, waitingUpTo: timeout)
    try connection.execute(script: "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216")
  }

  private static func isEmpty(_ connection: Connection) throws -> Bool {
    var (header, size) = ([UInt8](repeating: 0, count: 100), 0 as sqlite3_int64)
    guard wherefore_read_header(connection.handle, &header, 100, &size) == SQLITE_OK else {
      throw QueryError(.unreadableFile, "The file cannot be read.", inFile: connection.path)
    }
    guard size > 0 else { return true }
    func field(at offset: Int) -> Int64 { header[offset..<offset + 4].reduce(0) { $0 << 8 | Int64($1) } }
    let isSQLite = header.starts(with: "SQLite format 3\0".utf8)
    try check(applicationId: isSQLite ? field(at: 68) : nil, version: field(at: 60), of: connection)
    // If the transaction that made the store was cut short, this read rolls it back to nothing.
    return try connection.integer("SELECT count(*) FROM sqlite_schema") == 0
  }

  private static func check(applicationId found: Int64?, version: Int64?, of connection: Connection) throws(QueryError)
  {
    guard found == applicationId, let version, version >= 1 else {
      throw QueryError(.foreignStore, "This is not a Wherefore store, so it was left alone.", inFile: connection.path)
    }
    guard version <= Self.version else {
      throw QueryError(
        .newerStore, "The store has format \(version), and this release reads only up to \(Self.version).",
        inFile: connection.path)
    }
  }

  /// Readers then never wait for a writer. SQLite does not wait for the lock that the switch needs, so that is done here.
  private static func useWriteAheadLog(_ connection: Connection, waitingUpTo timeout: Int32) throws(QueryError) {
    var waited: Int32 = 0
    while true {
      do { return try connection.execute(script: "PRAGMA journal_mode = WAL") } catch {
        guard error.diagnostics.first?.cause == .storeBusy, waited < timeout - 5 else { throw error }
        waited += sqlite3_sleep(5)
      }
    }
  }
}
