import Wherefore

/// A part of a store that an observer can depend on.
enum Topic: Hashable {
  /// The objects of a class, or the rows of a Relation under the name of its ``JoinClass``.
  case objects(ExactString)
  /// What a label holds, and in which order.
  case label(ExactString)
  /// The catalog, the types under the keys, and which classes and Relations there are.
  case structure
  /// Every commit, for a query that reads the clock.
  case anything

  init(_ join: JoinClass) { self = .objects(ExactString(join.name)) }
}

/// One thing that a transaction did, such as setting the score of the player `p1`.
struct Change {
  let topic: Topic
  /// Nil if anything under the topic may have changed.
  var pointer: ObjectPointer?
  /// The object's JSON before and after, under the topic of its class. Nil where there was no object.
  var old: [UInt8]?
  var new: [UInt8]?

  /// About how many bytes it holds.
  var weight: Int { 128 + (old?.count ?? 0) + (new?.count ?? 0) }
}

/// Collects the changes of one transaction, while the store has observers.
///
/// Past a limit it keeps only which topics changed, since running a query again is then the quicker way.
final class ChangeLog {
  private static let mostChanges = 1000
  private static let mostWeight = 4 << 20

  private var listed: [Change] = []
  private var weight = 0
  private var wholeTopics: Set<Topic> = []

  var changes: [Change] {
    listed.filter { !wholeTopics.contains($0.topic) } + wholeTopics.map { Change(topic: $0) }
  }

  /// A point that ``rollBack(to:)`` can return to.
  var mark: Int { listed.count }

  func rollBack(to mark: Int) { listed.removeLast(listed.count - mark) }

  func note(_ topic: Topic) { wholeTopics.insert(topic) }

  /// `change` is asked for only if there is room for it.
  func note(_ topic: Topic, _ change: () throws -> Change?) rethrows {
    guard listed.count < Self.mostChanges, weight < Self.mostWeight else { return note(topic) }
    guard let change = try change() else { return }
    listed.append(change)
    weight += change.weight
  }

  func note(objectId: @autoclosure () -> String, in className: String, from old: Bytes?, to new: Bytes?) {
    let topic = Topic.objects(ExactString(className))
    note(topic) {
      let pointer = ObjectPointer(className: className, objectId: objectId())
      return Change(topic: topic, pointer: pointer, old: old.map(Array.init), new: new.map(Array.init))
    }
  }
}
