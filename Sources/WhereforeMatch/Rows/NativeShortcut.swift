import WhereforeCore

/// Answers simple tests on one Swift value where its properties lie, such as `score > 1000` on a `Player`.
///
/// Setting up an ``Evaluator`` takes longer than such tests do. Where one is needed after all, the answer is nil.
struct NativeShortcut {
  /// A ``Step`` with all that it reads in one place.
  private struct QuickStep {
    let type: NativeType
    let offset: Int
    let test: CompiledTest
    /// The indexes of the next steps.
    let next: (ifFalse: Int, ifTrue: Int)
  }

  // These indexes are no steps.
  @inline(__always) private static var accept: Int { -1 }
  @inline(__always) private static var reject: Int { -2 }
  @inline(__always) private static var giveUp: Int { -3 }

  /// Past these, the evaluator's own cost no longer matters.
  private static let mostSteps = 32

  private let steps: UnsafeMutableBufferPointer<QuickStep>
  private var first = Self.giveUp
  /// Where an array is that a step reads, if there is one.
  private var arrayOffset: Int?

  /// Its owner calls ``deallocate()``.
  init(_ program: Program, properties: [NativeProperty]) {
    steps = .allocate(capacity: Self.mostSteps)
    var indexes: [UnsafePointer<Step>: Int] = [:]
    func index(of target: Step.Target) -> Int {
      guard case .step(let step) = target else { return if case .accept = target { Self.accept } else { Self.reject } }
      if let known = indexes[step] { return known }
      guard indexes.count < Self.mostSteps, case .key(let slot, let test, _) = step.pointee.probe,
        program.keys.entries[slot].conversion == .asItIs
      else { return Self.giveUp }
      let own = indexes.count
      indexes[step] = own
      let next = (ifFalse: index(of: step.pointee.ifFalse), ifTrue: index(of: step.pointee.ifTrue))
      let property = properties[slot]
      steps.initializeElement(
        at: own, to: QuickStep(type: property.type, offset: property.offset, test: test.pointee, next: next))
      return own
    }
    first = index(of: program.entry)
    for step in steps[..<indexes.count] { if case .strings = step.type { arrayOffset = step.offset } }
  }

  func deallocate() { steps.deallocate() }

  @inline(__always) func matches(at address: UnsafeRawPointer) -> Bool? {
    // Its elements are fetched while the cheaper tests run.
    if let arrayOffset {
      RuntimeLayout.address(ofCountIn: (address + arrayOffset).value([String].self).borrowed)?.prefetch(byteCount: 128)
    }
    var index = first
    while index >= 0 {
      let step = steps.baseAddress.unsafelyUnwrapped + index
      guard let answer = Self.answer(step, for: address + step.pointee.offset) else { return nil }
      index = answer ? step.pointee.next.ifTrue : step.pointee.next.ifFalse
    }
    return index == Self.giveUp ? nil : index == Self.accept
  }

  @inline(__always) private static func answer(_ step: UnsafeMutablePointer<QuickStep>, for property: UnsafeRawPointer)
    -> Bool?
  {
    @inline(__always) func answer(for value: Cell) -> Bool? { step.pointee.test.quickAnswer(for: value) }
    switch step.pointee.type {
    case .int: return answer(for: .integer(Int64(property.value(Int.self))))
    case .bool: return answer(for: .bool(property.value(Bool.self)))
    case .double: return property.value(Double.self).isFinite ? answer(for: .double(property.value(Double.self))) : nil
    case .string: return property.value(String.self).withBytes { answer(for: .string($0)) }
    case .optionalInt:
      guard let number = property.value(Int?.self) else { return nil }
      return answer(for: .integer(Int64(number)))
    case .optionalBool:
      guard let truth = property.value(Bool?.self) else { return nil }
      return answer(for: .bool(truth))
    case .optionalDouble:
      guard let number = property.value(Double?.self), number.isFinite else { return nil }
      return answer(for: .double(number))
    case .optionalString:
      guard let text = property.value(String?.self) else { return nil }
      return text.withBytes { answer(for: .string($0)) }
    case .strings:
      guard case .contains(.string(let needle), []) = step.pointee.test else { return nil }
      return property.value([String].self).borrowed.contains { $0.withBytes(needle.equals) }
    case .other: return nil
    }
  }
}
