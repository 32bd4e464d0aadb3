import Wherefore

/// Remembers how a store has lately handed out each object as a model.
final class ReadingLog: @unchecked Sendable {
  private static let objectCapacity = 10_000
  private static let readingCapacity = 8

  private let lock = Lock()
  /// Each object's readings, the latest last.
  private var entries: [ObjectPointer: (turn: Int, readings: [Reading])] = [:]
  private var turn = 0
  private var countAfterTrimming = 0

  var isEmpty: Bool { lock.holding { entries.isEmpty } }

  subscript(pointer: ObjectPointer) -> [Reading] { lock.holding { entries[pointer]?.readings ?? [] } }

  func add(_ readings: [(ObjectPointer, Reading)], areCached: Bool) {
    lock.holding {
      // Trimming comes first, so that one fetch is remembered whole, however large.
      if entries.count > countAfterTrimming + Self.objectCapacity { trim() }
      for (pointer, var reading) in readings {
        let earlier = entries[pointer]?.readings ?? []
        // No edit changes the cache, so its copy need not be the one that a model was last seen with.
        if areCached, let last = earlier.last {
          reading.saved = last.saved
          reading.disputed = last.disputed.union(EditedKeys(from: last.object, to: reading.object))
        }
        turn += 1
        entries[pointer] = (turn, Self.adding(reading, to: earlier))
      }
    }
  }

  func noteSave(of keys: EditedKeys, in pointer: ObjectPointer, updatedAt: String?, through root: ObjectPointer) {
    guard keys != .nothing else { return }
    change(pointer) { reading in
      guard reading.object.updatedAt == updatedAt else { return }
      reading.saved[root] = keys.union(reading.saved[root] ?? .nothing)
    }
  }

  // An edit that was fetched and then undone can be saved again, though the model is as it was fetched.

  func noteDiscard(of keys: EditedKeys, in pointer: ObjectPointer) {
    change(pointer) { $0.disputed = $0.disputed.union(keys) }
  }

  func noteRollback(of transaction: Int) {
    let read = lock.holding { entries.filter { $1.readings.contains { $0.transaction == transaction } }.keys }
    for pointer in read { change(pointer) { if $0.transaction == transaction { $0.disputed = .whole } } }
  }

  func forget(_ pointer: ObjectPointer) { lock.holding { entries[pointer] = nil } }

  private func change(_ pointer: ObjectPointer, _ body: (inout Reading) -> Void) {
    lock.holding {
      guard var entry = entries[pointer] else { return }
      for index in entry.readings.indices { body(&entry.readings[index]) }
      entries[pointer] = entry
    }
  }

  /// Without the readings that hid something, saving their models would unset it. So those are never forgotten.
  private func trim() {
    let oldest = entries.values.map(\.turn).sorted().suffix(Self.objectCapacity).first ?? 0
    entries = entries.filter { $1.turn >= oldest || $1.readings.contains { !$0.hidden.isEmpty } }
    countAfterTrimming = entries.count
  }

  private static func adding(_ new: Reading, to earlier: [Reading]) -> [Reading] {
    var readings = earlier.filter { $0.view != new.view || $0.object.updatedAt != new.object.updatedAt } + [new]
    guard readings.count > readingCapacity else { return readings }
    let spare = readings.indices.dropLast().first { index in
      let old = readings[index]
      return old.hidden.isEmpty || readings[(index + 1)...].contains { $0.view == old.view || $0.hidden == old.hidden }
    }
    if let spare { readings.remove(at: spare) }
    return readings
  }
}
