/// What ``Folder`` makes of each character below U+10000 when it stands alone, so that folding one is one look-up.
///
///     FoldingTable.of(.caseInsensitive)?.folding(ofFirstIn: 0xAFD0).result   // The bytes of я, for those of Я
struct FoldingTable: @unchecked Sendable {
  /// Up to three bytes of UTF-8, the first of them lowest, and in the top byte how many.
  struct Result {
    /// For a character that may join the one before it, or that folds to more than three bytes.
    static var unknown: Result { Result(bits: 0xFF << 24) }

    let bits: UInt32

    @inline(__always) var count: Int { Int(truncatingIfNeeded: bits >> 24) }
    @inline(__always) var isKnown: Bool { Int32(bitPattern: bits) >= 0 }
  }

  private static let ofCase = FoldingTable(.caseInsensitive)
  private static let ofDiacritics = FoldingTable(.diacriticInsensitive)
  private static let ofBoth = FoldingTable([.caseInsensitive, .diacriticInsensitive])

  /// The results for the characters of one or two bytes, by scalar.
  private let short = UnsafeMutableBufferPointer<Result>.allocate(capacity: 0x800)
  /// For each 64 characters of three bytes, the bits in which their results differ from them. Most share one page of
  /// zeros.
  private let pages = UnsafeMutableBufferPointer<UnsafeMutablePointer<UInt32>>.allocate(capacity: 0x10000 / 64)

  static func of(_ options: TextOptions) -> FoldingTable? {
    switch options {
    case .caseInsensitive: ofCase
    case .diacriticInsensitive: ofDiacritics
    case [.caseInsensitive, .diacriticInsensitive]: ofBoth
    default: nil
    }
  }

  /// The length and the result of the character that some bytes start with, the first of them lowest.
  @inline(__always) func folding(ofFirstIn bytes: UInt32) -> (length: Int, result: Result) {
    let lead = bytes & 0xFF
    if lead < 0xE0 {
      // Words and the spaces between them take the same steps, so there is no branch to guess wrong.
      let extraBytes = lead >> 7
      let ofTwo = (lead & 0x1F) << 6 | (bytes >> 8) & 0x3F
      let scalar = lead ^ ((lead ^ ofTwo) & (0 &- extraBytes))
      return (Int(truncatingIfNeeded: 1 &+ extraBytes), short[Int(truncatingIfNeeded: scalar)])
    }
    guard lead < 0xF0 else { return (4, .unknown) }
    let page = pages[Int(truncatingIfNeeded: (lead & 0x0F) << 6 | (bytes >> 8) & 0x3F)]
    let unchanged = bytes & 0xFF_FFFF | 3 << 24
    return (3, Result(bits: unchanged ^ page[Int(truncatingIfNeeded: (bytes >> 16) & 0x3F)]))
  }

  private init(_ options: TextOptions) {
    let zeros = Self.newPage()
    pages.initialize(repeating: zeros)
    for scalar in short.indices { short[scalar] = Self.result(of: UInt32(scalar), by: []) }
    for scalar in Self.scalars(touchedBy: options) where scalar < 0x10000 {
      let index = Int(scalar)
      let result = Self.result(of: scalar, by: options)
      guard index >= short.count else {
        short[index] = result
        continue
      }
      if pages[index / 64] == zeros { pages[index / 64] = Self.newPage() }
      pages[index / 64][index % 64] = result.bits ^ Self.result(of: scalar, by: []).bits
    }
  }

  private static func newPage() -> UnsafeMutablePointer<UInt32> {
    let page = UnsafeMutablePointer<UInt32>.allocate(capacity: 64)
    page.initialize(repeating: 0, count: 64)
    return page
  }

  /// The scalars that Unicode's tables mention. Any other folds to itself.
  private static func scalars(touchedBy options: TextOptions) -> [UInt32] {
    var scalars: [UInt32] = []
    if options.contains(.caseInsensitive) {
      scalars += UnicodeTables.caseFoldings.scalars + UnicodeTables.caseExpansions.scalars
    }
    if options.contains(.diacriticInsensitive) {
      scalars += UnicodeTables.bases.scalars + UnicodeTables.decompositions.scalars
      scalars += UnicodeTables.diacritics.scalarsInRuns + UnicodeTables.extenders.scalarsInRuns
    }
    return scalars
  }

  private static func result(of scalar: UInt32, by options: TextOptions) -> Result {
    guard !options.contains(.diacriticInsensitive) || !Canonical.mayJoinPrevious(scalar) else { return .unknown }
    return Arena.withTemporary { arena in
      let room = arena.allocate(UInt8.self, count: 4)
      var length = 0
      UTF8Text.write(scalar, to: room, at: &length)
      let text = Bytes(rebasing: room[..<length])
      let folded = options.isEmpty ? text : Folder.fold(text, by: options, usesTable: false, in: &arena)
      guard folded.count <= 3 else { return .unknown }
      return Result(bits: folded.reversed().reduce(0) { $0 << 8 | UInt32($1) } | UInt32(folded.count) << 24)
    }
  }
}
