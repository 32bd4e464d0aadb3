import Wherefore
import WhereforeCSQLite

/// Notices the commits of other processes, and of other stores on the same file, and tells the observers.
final class OtherWriters: @unchecked Sendable {
  /// How far a transaction of this store has come with SQLite's write lock.
  enum WriteLock {
    case notHeld
    /// It has asked for the lock, and may be waiting for another process.
    case requested
    /// It has the lock, and has looked since it got it. So no other commit is unannounced.
    case held
  }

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
  private var guardedWriteLock = WriteLock.notHeld

  init(of file: StoreFile, telling feed: ChangeFeed) {
    self.file = file
    self.feed = feed
  }

  var writeLock: WriteLock {
    get { lock.holding { guardedWriteLock } }
    set { lock.holding { guardedWriteLock = newValue } }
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
  ///
  /// A thread that keeps this one from looking is about to let go, or to hold the write lock, however long it waits for
  /// a core. Only one that has asked for that lock waits for another's transaction, so only those tries count.
  private func hasPublishedOtherWriters() -> Bool {
    var triesLeft = 10
    while triesLeft > 0 {
      let writeLock = otherWriters.writeLock
      if writeLock == .held || lookForOtherWriters() { return true }
      if writeLock == .requested { triesLeft -= 1 }
      usleep(20)
    }
    return false
  }
}
