import WhereforeCore

/// Scans rows by their ``RowShapes``, which it borrows.
///
/// A row that the shapes lack goes to the general scanner, which alone finds faults. If it is valid, it is learnt.
struct ShapeWalk {
  typealias Position = JSONScanner.Position

  /// How much time the shapes may waste before they are given a rest, in bytes that the general scanner could have read.
  @inline(__always) static var fullCredit: Int { 1 << 20 }
  /// What learning one edge costs, and trying one in vain.
  private static var costOfEdge: Int { 256 }
  @inline(__always) private static var costOfMisfit: Int { 8 }

  private let shapes: Unmanaged<RowShapes>
  private let first: ShapeEdge.Pointer
  /// A row that fits earns an eighth of its length. One that misses spends its length, and each earns a 256th during a
  /// rest. So input with no shape costs little more than the general scanner does.
  private(set) var credit: Int

  init(_ shapes: RowShapes) {
    self.shapes = .passUnretained(shapes)
    first = shapes.edges
    credit = shapes.credit
  }

  /// The end of the object that starts here, or nil after a failure.
  @inline(__always) mutating func row(at start: Position, levels: Int, with scanner: inout JSONScanner) -> Position? {
    knownRow(at: start, with: &scanner) ?? unknownRow(at: start, levels: levels, with: &scanner)
  }

  /// The same, if the row is made of known edges. Nil says nothing about it.
  @inline(__always) mutating func knownRow(at start: Position, with scanner: inout JSONScanner) -> Position? {
    guard credit > 0 else { return nil }
    var misfits = 0
    let end = scanner.row(at: start, following: first, misfits: &misfits)
    let length = (end ?? start) - start
    // A row that was found only by a long search has saved nothing.
    let saving = length &- misfits &* Self.costOfMisfit
    credit = min(credit &+ min(saving, length &>> 3), Self.fullCredit)
    return end
  }

  @inline(never) private mutating func unknownRow(at start: Position, levels: Int, with scanner: inout JSONScanner)
    -> Position?
  {
    guard let end = scanner.row(at: start, levels: levels) else { return nil }
    let length = end - start
    guard credit > 0 else {
      credit += 1 + length / 256
      return end
    }
    let shapes = shapes.takeUnretainedValue()
    // An edge cannot tell that a key marks a document of Parse Server's.
    if !scanner.mayBeStored(rowAt: start), length <= Self.fullCredit, !shapes.isFull {
      let known = shapes.edgeCount
      ShapeLearner.learn(rowAt: start, levels: levels, into: shapes, scanner: scanner.probe)
      credit -= max(0, shapes.edgeCount - known) * Self.costOfEdge
    }
    credit = shapes.isAbandoned ? Int.min / 2 : credit - min(length, Self.fullCredit)
    return end
  }
}
