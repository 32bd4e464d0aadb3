import Dispatch
import Wherefore

/// Lends each transaction a connection of its own, so that readers run side by side, and beside one writer.
package final class ConnectionPool: @unchecked Sendable {
  private static let idleCapacity = 8

  /// A connection, and the directory as it last saw it.
  private struct Loan {
    let connection: Connection
    var directory: Directory?
  }

  private let path: String
  private let configuration: ObjectStore.Configuration
  private let lending = DispatchQueue(label: "wherefore.store.pool")
  /// Writers in this process take turns here. Waiting on SQLite's lock would mean polling.
  private let writing = DispatchQueue(label: "wherefore.store.writer")
  private var idle: [Loan] = []

  init(path: String, configuration: ObjectStore.Configuration) throws {
    let connection = try Self.open(path, configuration, createsFile: configuration.createsFile)
    // Later connections must find the same file, wherever the working directory has moved.
    (self.path, self.configuration) = (connection.absolutePath, configuration)
    idle = [Loan(connection: connection)]
  }

  package func read<Value>(_ body: (StoreReader) throws -> Value) throws -> Value {
    try transaction(writes: false) {
      try body(StoreReader(connection: $0, directory: $1, options: configuration.options))
    }
  }

  package func write<Value>(_ body: (StoreWriter) throws -> Value) throws -> Value {
    try writing.sync {
      try transaction(writes: true) { connection, directory in
        let writer = StoreWriter(connection: connection, directory: directory, limits: configuration.options.limits)
        let value = try body(writer)
        try writer.finish()
        return value
      }
    }
  }

  private func transaction<Value>(writes: Bool, _ body: (Connection, Directory) throws -> Value) throws -> Value {
    var loan =
      try lending.sync { idle.popLast() } ?? Loan(connection: Self.open(path, configuration, createsFile: false))
    defer {
      if !loan.connection.isInTransaction { lending.sync { if idle.count < Self.idleCapacity { idle.append(loan) } } }
    }
    return try loan.connection.transaction(writes: writes) {
      let revision = try loan.connection.integer("SELECT revision FROM store") ?? 0
      let known = loan.directory?.revision == revision ? loan.directory : nil
      let directory = try known ?? Directory(revision: revision, reading: loan.connection)
      loan.directory = directory
      return try body(loan.connection, directory)
    }
  }

  private static func open(_ path: String, _ configuration: ObjectStore.Configuration, createsFile: Bool) throws
    -> Connection
  {
    let connection = try Connection(path: path, createsFile: createsFile, options: configuration.options)
    let timeout = min(max(configuration.busyTimeout, .zero), .seconds(2_000_000)) / .milliseconds(1)
    try StoreFormat.prepare(connection, mayCreate: createsFile, waitingUpTo: Int32(timeout))
    if let bytes = configuration.maximumBytes, let pageSize = try connection.integer("PRAGMA page_size") {
      try connection.execute(script: "PRAGMA max_page_count = \(max(1, Int64(bytes) / pageSize))")
    }
    return connection
  }
}
