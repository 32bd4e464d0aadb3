import Foundation
import Testing
import WhereforeTestSupport

@testable import WhereforeStore

/// An observer catches up while another thread has the store's turn to write.
@Suite(.timeLimit(.minutes(20))) struct ObserverRaceTests {
  private let scratch: ScratchStore
  private let observer: Observer
  private let threads = DispatchGroup()
  private let mayEnd = DispatchSemaphore(value: 0)
  private var store: ObjectStore { scratch.store }
  private var results: [QueryObject] = []

  init() throws {
    // No poll announces a commit before the observer's own look does.
    scratch = try ScratchStore { $0.pollInterval = .seconds(3600) }
    try scratch.store.pin([["objectId": "a", "wins": 1], ["objectId": "b", "wins": 2]], className: "Team")
    let tracker = ResultTracker(
      query: ObjectQuery("Team").order(by: .ascending("wins")), label: nil, viewer: .anonymous)
    observer = Observer(tracker, model: nil, checksKeys: false, store: scratch.store)
    _ = try catchUp()
    try store.update(["objectId": "a", "wins": 3], className: "Team")
  }

  private mutating func catchUp() throws -> [QueryValue?] {
    try observer.catchUp()?.patch.apply(to: &results)
    return results.map { $0["wins"] }
  }

  /// Starts a thread, and returns once it calls the function that it is given.
  private func onAnotherThread(_ work: @escaping @Sendable (_ hasBegun: () -> Void) throws -> Void) {
    let hasBegun = DispatchSemaphore(value: 0)
    threads.enter()
    Thread.detachNewThread { [threads] in
      do { try work { hasBegun.signal() } } catch { Issue.record(error) }
      hasBegun.signal()
      threads.leave()
    }
    hasBegun.wait()
  }

  private func endThreads() {
    mayEnd.signal()
    threads.wait()
  }

  /// On a busy machine, a poll or a writer that has committed can lose its core before it lets go of the turn.
  @Test mutating func aThreadThatIsOnlySlowCostsNoRun() throws {
    onAnotherThread { [pool = store.pool] hasBegun in
      pool.writing.holding {
        hasBegun()
        Thread.sleep(forTimeInterval: 0.2)
      }
    }
    #expect(try catchUp() == [2, 3])
    #expect(observer.tracker.runs == 1)
  }

  @Test mutating func anOpenTransactionIsNotWaitedFor() throws {
    defer { endThreads() }
    onAnotherThread { [store, mayEnd] hasBegun in
      try store.transaction { _ in
        hasBegun()
        mayEnd.wait()
      }
    }
    #expect(try catchUp() == [2, 3])
    #expect(observer.tracker.runs == 1)
  }

  /// The other store's commit cannot be looked for, since the writer that waits for its next one has the connection.
  @Test mutating func aSnapshotWithAnUnannouncedCommitIsRunInFull() throws {
    let other = try ObjectStore(path: scratch.directory.path())
    try other.update(["objectId": "b", "wins": 4], className: "Team")
    defer { endThreads() }
    onAnotherThread { [mayEnd] hasBegun in
      try other.transaction { _ in
        hasBegun()
        mayEnd.wait()
      }
    }
    onAnotherThread { [store] hasBegun in
      store.pool.writing.holding {
        hasBegun()
        // On a slow machine it may time out.
        try? store.transaction { _ in }
      }
    }
    #expect(try catchUp() == [3, 4])
    #expect(observer.tracker.runs == 2)
  }
}
