import Wherefore

/// Remembers how a store has lately handed out each object as a model, and what was saved of it since.
///
///     log[pointer].last?.shown  // the object as the latest fetch gave it
final class ReadingLog: @unchecked Sendable {
  private static let objectCapacity = 10_000
  private static let readingCapacity = 16
  private static let supersededCapacity = 100

  private let lock = Lock()
  /// Each object's readings, the latest last.
  private var entries: [ObjectPointer: (turn: Int, readings: [Reading])] = [:]
  /// For each observer, how often each object is in its results. Their models may be saved however late.
  private var shown: [ObjectIdentifier: [ObjectPointer: Int]] = [:]
  private var turn = 0
  private var countAfterTrimming = 0

  var isEmpty: Bool { lock.holding { entries.isEmpty } }

  subscript(pointer: ObjectPointer) -> [Reading] { lock.holding { entries[pointer]?.readings ?? [] } }

  func add(_ readings: [(ObjectPointer, Reading)], areCached: Bool, areObserved: Bool = false) {
    lock.holding {
      // Trimming comes first, so that one fetch is remembered whole, however large.
      if entries.count > countAfterTrimming + Self.objectCapacity { trim() }
      for (pointer, var reading) in readings {
        let earlier = entries[pointer]?.readings ?? []
        // No edit changes the cache, so a model of the same date may have other values than the cached ones.
        if areCached, let last = earlier.last(where: { $0.object.updatedAt == reading.object.updatedAt }) {
          let edited = EditedKeys(from: last.saved[.anyValue] ?? last.object, to: reading.object)
          reading.disputed = last.disputed.union(edited)
        }
        if areObserved, let last = earlier.last {
          reading.superseded = Self.superseded(after: last, by: reading.object)
        }
        turn += 1
        entries[pointer] = (turn, Self.adding(reading, to: earlier))
      }
    }
  }

  func noteShown(_ arrived: [ObjectPointer], insteadOf departed: [ObjectPointer], by observer: ObjectIdentifier) {
    lock.holding {
      for pointer in arrived { shown[observer, default: [:]][pointer, default: 0] += 1 }
      for pointer in departed {
        let count = shown[observer]?[pointer] ?? 0
        shown[observer]?[pointer] = count > 1 ? count - 1 : nil
      }
    }
  }

  func noteEnd(of observer: ObjectIdentifier) { lock.holding { shown[observer] = nil } }

  func noteSave(of object: QueryObject, as copy: Reading.Copy, in pointer: ObjectPointer, transaction: Int?) {
    change(pointer) { reading in
      guard reading.object.updatedAt == object.updatedAt else { return }
      reading.saved[copy] = object
      reading.saved[.anyValue] = object
      reading.savingTransaction = transaction
      reading.superseded = []
    }
  }

  func noteDeletion(of pointer: ObjectPointer) { change(pointer) { $0.isDeleted = true } }

  // An edit that was undone can be saved again, though the model is as it was last fetched or saved.

  func noteDiscard(of keys: EditedKeys, in pointer: ObjectPointer) {
    change(pointer) { $0.disputed = $0.disputed.union(keys) }
  }

  func noteRollback(of transaction: Int) {
    func isUndone(_ reading: Reading) -> Bool {
      [reading.transaction, reading.savingTransaction].contains(transaction)
    }
    let undone = lock.holding { entries.filter { $1.readings.contains(where: isUndone) }.keys }
    for pointer in undone {
      change(pointer) { reading in
        if isUndone(reading) { reading.disputed = .whole }
      }
    }
  }

  private func change(_ pointer: ObjectPointer, _ body: (inout Reading) -> Void) {
    lock.holding {
      guard var entry = entries[pointer] else { return }
      for index in entry.readings.indices { body(&entry.readings[index]) }
      entries[pointer] = entry
    }
  }

  /// Forgets the oldest objects. A reading that hid something stays, since saving its model would otherwise unset that.
  private func trim() {
    let turns = entries.values.map(\.turn).inOrder()
    let oldest = turns.suffix(Self.objectCapacity).first ?? 0
    let inUse = Set(shown.values.lazy.flatMap(\.keys))
    entries = entries.filter { pointer, entry in
      entry.turn >= oldest || inUse.contains(pointer) || entry.readings.contains { !$0.everHidden.isEmpty }
    }
    countAfterTrimming = entries.count
  }

  private static func superseded(after last: Reading, by object: QueryObject) -> [QueryObject] {
    let known = last.saved[.anyValue] ?? last.object
    return known == object ? last.superseded : last.superseded.suffix(supersededCapacity - 1) + [known]
  }

  private static func adding(_ reading: Reading, to earlier: [Reading]) -> [Reading] {
    var new = reading
    var readings = earlier
    if let same = readings.firstIndex(where: { $0.view == new.view && $0.object.updatedAt == new.object.updatedAt }) {
      new.everHidden = new.everHidden.union(readings.remove(at: same).everHidden)
    }
    readings.append(new)
    guard readings.count > readingCapacity else { return readings }
    // Drop the oldest reading that hid nothing which a later one did not hide too.
    let spare = readings.indices.dropLast().first { index in
      let hidden = readings[index].everHidden
      return readings[(index + 1)...].contains { $0.everHidden.union(hidden) == $0.everHidden }
    }
    if let spare { readings.remove(at: spare) }
    return readings
  }
}
