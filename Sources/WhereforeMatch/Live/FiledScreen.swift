import WhereforeCore

/// What the index keeps of one screen: where its entries are, and its program. Most take a single allocation.
///
///     bytes   whether it is exact, the number of places, the places, and the ``PackedProgram`` if it has that form
struct FiledScreen: Sendable {
  /// One of the screen's entries.
  struct Place {
    let shelf: UInt32
    let key: UInt32
    let mark: UInt32
  }

  /// A screen's program, before it has places.
  enum Compiled {
    case packed([UInt8])
    case detached(DetachedProgram)

    init(_ screen: Screen, executor: Executor) throws {
      let bytes = try Arena.withTemporary { PackedProgram.bytes(of: try .init(screen, executor: executor, in: &$0)) }
      self = try bytes.map(Self.packed) ?? .detached(DetachedProgram(screen, executor: executor))
    }
  }

  private let bytes: [UInt8]
  private let detached: DetachedProgram?

  init(_ program: Compiled, isExact: Bool, places: [Place]) {
    var packer = Packer()
    packer.add(isExact, UInt32(clamping: places.count))
    for place in places { packer.add(place) }
    switch program {
    case .packed(let code):
      bytes = Self.joined(packer.bytes, code)
      detached = nil
    case .detached(let program):
      bytes = Self.joined(packer.bytes, [])
      detached = program
    }
  }

  var places: [Place] {
    unpacking { unpacker in
      _ = unpacker.take(Bool.self)
      return (0..<unpacker.take(UInt32.self)).map { _ in unpacker.take() }
    }
  }

  /// Nil if the object fails the screen.
  func verdict(for object: Cell, on evaluator: inout Evaluator) -> ScreenIndex.Verdict? {
    unpacking { unpacker in
      let isExact = unpacker.take(Bool.self)
      let placeCount = Int(clamping: unpacker.take(UInt32.self))
      unpacker.position += placeCount * MemoryLayout<Place>.size
      do throws(QueryError) {
        let passes =
          if let detached {
            try detached.passes(object, on: &evaluator)
          } else {
            try PackedProgram.passes(object, program: unpacker, on: &evaluator)
          }
        guard passes else { return nil }
        return isExact ? .matches : .undecided(nil)
      } catch {
        return .undecided(error)
      }
    }
  }

  private func unpacking<Value>(_ body: (inout Unpacker) -> Value) -> Value {
    bytes.withUnsafeBufferPointer { bytes in
      var unpacker = Unpacker(position: bytes.baseAddress.unsafelyUnwrapped)
      return body(&unpacker)
    }
  }

  /// The two together, with no room to spare.
  private static func joined(_ first: [UInt8], _ second: [UInt8]) -> [UInt8] {
    var joined: [UInt8] = []
    joined.reserveCapacity(first.count + second.count)
    joined += first
    joined += second
    return joined
  }
}
