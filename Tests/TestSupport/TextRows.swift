import Wherefore

/// Text that arrives in pieces, as from a pipe.
private final class PiecewiseInput: ByteInput {
  let name = "rows.json"
  private var rest: ArraySlice<UInt8>
  private let pieceBytes: Int

  init(_ bytes: some Sequence<UInt8>, pieceBytes: Int) {
    (rest, self.pieceBytes) = (Array(bytes)[...], pieceBytes)
  }

  func read(into buffer: UnsafeMutableBufferPointer<UInt8>) -> Int {
    let count = buffer.update(fromContentsOf: rest.prefix(min(pieceBytes, buffer.count)))
    rest = rest.dropFirst(count)
    return count
  }
}

/// The JSON text of each class, scanned as a file would be.
package struct TextRows: RowSource {
  private let texts: [String: [UInt8]]
  private var settings: ScanSettings
  private let pieceBytes: Int

  package init(texts: [String: String], settings: ScanSettings, pieceBytes: Int = .max) {
    self.init(bytes: texts.mapValues { Array($0.utf8) }, settings: settings, pieceBytes: pieceBytes)
  }

  package init(bytes: [String: [UInt8]], settings: ScanSettings, pieceBytes: Int = .max) {
    (self.texts, self.settings, self.pieceBytes) = (bytes, settings, pieceBytes)
    // A test's text is too short for the shortcuts to be worthwhile.
    if settings.shortcuts == .whereWorthwhile { self.settings.shortcuts = .always }
  }

  package var form: RowForm { .text }

  package func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    try RowStream.scan(
      PiecewiseInput(texts[className, default: []], pieceBytes: pieceBytes), with: program, settings: settings,
      take: take)
  }
}
