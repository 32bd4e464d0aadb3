import Wherefore

/// What one observer is told of a commit.
enum Notice {
  /// An object of the query's class may have matched before its change, or may match after it.
  /// `countChange` is what that does to the number of matches, if that is known.
  case candidate(objectId: String, countChange: Int?)
  /// Something changed under a topic of the observer's: one object or, with no pointer, anything.
  case changed(Topic, ObjectPointer?)
  /// Only running the query again can tell.
  case unknown
}

/// What an observer wants to hear of.
struct Interest {
  let className: ExactString
  /// Only the objects that pass this, before or after a change, are candidates.
  let screen: Screen
  var topics: Set<Topic>
}

/// The notices that wait for one observer. It is used under the ``ChangeFeed``'s lock.
final class Inbox {
  /// For a reader that falls further behind, only the fact that something changed is kept.
  private static let capacity = 1000

  /// Has an element whenever there may be something to take.
  let signals: AsyncStream<Void>
  private let signal: AsyncStream<Void>.Continuation
  private var notices: [(version: Int, notice: Notice)] = []

  init() { (signals, signal) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1)) }

  func add(_ notice: Notice, version: Int) {
    if notices.count >= Self.capacity {
      notices = [(version, .unknown)]
    } else {
      notices.append((version, notice))
    }
    signal.yield()
  }

  /// Later notices stay for the next snapshot. One that is unknown counts now too, as it may stand for earlier ones.
  func take(upTo version: Int) -> [Notice] {
    let taken = notices.filter { entry in
      if case .unknown = entry.notice { true } else { entry.version <= version }
    }
    notices.removeAll { $0.version <= version }
    return taken.map(\.notice)
  }
}
