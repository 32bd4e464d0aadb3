import Wherefore
import WhereforeCSQLite

/// Notices the commits of other processes, and of other stores on the same file, and tells the observers.
final class OtherWriters: @unchecked Sendable {
  /// Something that changes with each such commit.
  private enum Sign: Equatable {
    /// SQLite's count of the commits that did not come through one connection.
    case dataVersion(Int64)
    /// How the files look, for a store that cannot be written to.
    case stamps([UInt64])
  }

  private let file: StoreFile
  private let feed: ChangeFeed
  private var lastSign: Sign?
  private weak var lastConnection: Connection?
  private let lock = Lock()
  private var isLockedOut = false

  init(of file: StoreFile, telling feed: ChangeFeed) {
    self.file = file
    self.feed = feed
  }

  /// Whether a transaction here has looked, and since then has held SQLite's write lock.
  var areShutOut: Bool {
    get { lock.holding { isLockedOut } }
    set { lock.holding { isLockedOut = newValue } }
  }

  /// The caller has the store's turn to write, and gives the connection that all writes go through if there is one.
  func look(through connection: Connection?) {
    let dataVersion = try? connection?.integer("PRAGMA data_version")
    let sign = dataVersion.map(Sign.dataVersion) ?? .stamps(file.stamps)
    if sign != lastSign || connection !== lastConnection { feed.publishUnknownChanges() }
    lastSign = sign
    lastConnection = connection
  }
}

extension ConnectionPool {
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

  /// Whether the observers are sure to have been told of all that other processes have committed so far.
  private func hasPublishedOtherWriters() -> Bool {
    // Both fail only for the microseconds in which a transaction starts or ends, or while it waits for another process.
    for _ in 0..<10 {
      if otherWriters.areShutOut || lookForOtherWriters() { return true }
      usleep(20)
    }
    return false
  }
}
