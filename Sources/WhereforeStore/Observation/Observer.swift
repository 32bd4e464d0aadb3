import Dispatch
import Wherefore

/// One running observation. It leaves the store's feed when its iterator lets go of it.
///
/// One task at a time calls ``next()``, and the tracker is touched only on behalf of that call.
final class Observer: @unchecked Sendable {
  /// What an update is made from.
  struct Step: Sendable {
    let patch: Patch<QueryObject>
    let count: Int?
  }

  /// The observers of all stores share these, so that a thousand that wake at once do not take a thread each.
  private static let queues = (0..<4).map { DispatchQueue(label: "wherefore.store.observers.\($0)") }

  private let store: ObjectStore
  private let model: Any.Type?
  private let checksKeys: Bool
  private let queue = queues[Int.random(in: queues.indices)]
  private let inbox = Inbox()
  private var signals: AsyncStream<Void>.Iterator
  private(set) var tracker: ResultTracker

  private var hasStarted: Bool { tracker.runs > 0 }

  init(_ tracker: ResultTracker, model: Any.Type?, checksKeys: Bool, store: ObjectStore) {
    self.store = store
    self.model = model
    self.checksKeys = checksKeys
    self.tracker = tracker
    signals = inbox.signals.makeAsyncIterator()
    store.pool.feed.addObserver { [pool = store.pool] in pool.lookForOtherWriters() }
  }

  deinit {
    store.pool.feed.removeObserver(with: inbox)
    store.readings.noteEnd(of: ObjectIdentifier(self))
  }

  /// Waits until the results differ from those last given. Nil once the task is cancelled.
  func next() async throws -> Step? {
    while !Task.isCancelled {
      if hasStarted, await signals.next() == nil { break }
      let step = try await withCheckedThrowingContinuation { continuation in
        // The queue must not be the last to let go, or the observer would outlive its loop.
        queue.async { [unowned self] in continuation.resume(with: Result(catching: catchUp)) }
      }
      withExtendedLifetime(self) {}
      if let step { return step }
    }
    return nil
  }

  /// Takes in every commit so far. Nil if none of them changed the results.
  func catchUp() throws -> Step? {
    let isFirst = !hasStarted
    return try store.pool.readAtKnownVersion { reader, version in
      var notices = store.pool.feed.takeNotices(from: inbox, upTo: version.number)
      guard isFirst || !notices.isEmpty else { return nil }
      if !version.isCertain { notices = [.unknown] }
      var reader = reader
      reader.checksKeys = checksKeys
      let countBefore = tracker.count
      let patch = try tracker.advance(by: notices, to: reader)
      if let interest = tracker.interest { try store.pool.feed.setInterest(interest, of: inbox, since: version.number) }
      guard isFirst || !patch.difference.isEmpty || tracker.count != countBefore else { return nil }
      try noteReadings(in: patch, reader: reader)
      return Step(patch: patch, count: tracker.count)
    }
  }

  /// Lets `save` tell what was edited in the models that are handed out.
  private func noteReadings(in patch: Patch<QueryObject>, reader: StoreReader) throws {
    let arrived = patch.inserted + patch.updated
    if model != nil {
      store.readings.noteShown(
        pointers(in: arrived), insteadOf: pointers(in: patch.departed), by: ObjectIdentifier(self))
    }
    try store.note(arrived, of: tracker.query, model: model, as: tracker.viewer, areObserved: true, reader: reader)
  }

  /// Those of some results, and of the objects that they include.
  private func pointers(in results: [QueryObject]) -> [ObjectPointer] {
    var pointers = results.map { ObjectPointer(className: tracker.query.className, objectId: $0.id.text) }
    guard tracker.query.shape.projection != Projection() else { return pointers }
    for result in results { QueryValue.object(result).forEachIncludedObject { pointers.append($0) } }
    return pointers
  }
}
