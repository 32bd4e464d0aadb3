import Dispatch
import Wherefore

/// Carries a store's commits to its observers. Each commit has a version, one higher than the last.
///
/// A writer only adds its changes to a list. A queue then sorts them into the observers' inboxes, and each observer
/// works through its own when its reader asks for more.
final class ChangeFeed: @unchecked Sendable {
  /// The last commit in a snapshot.
  struct Version {
    let number: Int
    /// False if the snapshot may also have a commit by another process, of which no notice has come yet.
    let isCertain: Bool
  }

  private struct Commit {
    let version: Int
    /// Nil if they are not known, as for another process.
    let changes: [Change]?
  }

  /// If the queue falls this many bytes behind, the commits that wait are merged into one of unknown changes.
  private static let mostWeight = 16 << 20

  private let queue = DispatchQueue(label: "wherefore.store.changes")
  private let pollInterval: Duration

  /// Held while a commit is made, and while an observer's snapshot starts, so that each snapshot has a known version.
  private let gate = Lock()

  /// Guards what writers touch. It is never held for long.
  private let listing = Lock()
  private var version = 0
  private var waiting: [Commit] = []
  private var waitingWeight = 0
  private var observerCount = 0
  private var lookForOtherWriters: (@Sendable () -> Void)?
  private var isPolling = false

  /// Guards the router and the inboxes. No writer takes it.
  private let routing = Lock()
  private var router: ChangeRouter

  init(configuration: ObjectStore.Configuration) {
    pollInterval = min(max(configuration.pollInterval, .milliseconds(1)), .seconds(86400))
    router = ChangeRouter(options: configuration.options)
  }

  var isObserved: Bool { listing.holding { observerCount > 0 } }

  // What writers call.

  /// Makes a commit and publishes it. `log` is nil if there was no observer when the transaction began.
  func publish(_ log: ChangeLog?, committing commit: () throws -> Void) rethrows {
    let changes = log?.changes
    try gate.holding {
      try commit()
      if changes?.isEmpty != true { publish(changes) }
    }
  }

  /// Tells every observer that anything may have changed.
  func publishUnknownChanges() { publish(nil) }

  private func publish(_ changes: [Change]?) {
    let wasIdle = listing.holding {
      guard observerCount > 0 else { return false }
      let wasIdle = waiting.isEmpty
      version += 1
      waitingWeight += changes?.reduce(0) { $0 + $1.weight } ?? 0
      if changes == nil || waitingWeight > Self.mostWeight {
        waiting = [Commit(version: version, changes: nil)]
        waitingWeight = 0
      } else {
        waiting.append(Commit(version: version, changes: changes))
      }
      return wasIdle
    }
    if wasIdle { queue.async { self.routing.holding(self.routeWaitingCommits) } }
  }

  // What observers call.

  /// `look` is called from time to time for as long as there are observers.
  func addObserver(lookingForOtherWritersBy look: @escaping @Sendable () -> Void) {
    listing.holding {
      observerCount += 1
      lookForOtherWriters = look
      if !isPolling { schedulePoll() }
    }
  }

  func removeObserver(with inbox: Inbox) {
    routing.holding { router.remove(inbox) }
    listing.holding {
      observerCount -= 1
      if observerCount == 0 { lookForOtherWriters = nil }
    }
  }

  /// Gives the version of the snapshot that `start` begins. That tells whether it is certain.
  func version(ofSnapshot start: () throws -> Bool) rethrows -> Version {
    try gate.holding {
      // The number is read first, so that a commit by another process is rather seen twice than missed.
      let number = listing.holding { version }
      return Version(number: number, isCertain: try start())
    }
  }

  /// Takes what has come for an observer, up to the version of its snapshot.
  func takeNotices(from inbox: Inbox, upTo version: Int) -> [Notice] {
    routing.holding {
      routeWaitingCommits()
      return inbox.take(upTo: version)
    }
  }

  /// Says what an observer is to hear of after the version that it has.
  func setInterest(_ interest: Interest, of inbox: Inbox, since version: Int) throws {
    try routing.holding { try router.setInterest(interest, of: inbox, since: version) }
  }

  private func routeWaitingCommits() {
    let commits = listing.holding {
      defer { (waiting, waitingWeight) = ([], 0) }
      return waiting
    }
    for commit in commits { router.route(commit.changes, version: commit.version) }
  }

  /// The caller holds `listing`.
  private func schedulePoll() {
    isPolling = true
    queue.asyncAfter(deadline: .now() + pollInterval / .seconds(1)) { [weak self] in self?.poll() }
  }

  private func poll() {
    let look = listing.holding {
      isPolling = false
      if observerCount > 0 { schedulePoll() }
      return lookForOtherWriters
    }
    look?()
  }
}
