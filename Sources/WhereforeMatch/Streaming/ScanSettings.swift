import WhereforeCore

/// How JSON input is scanned. For example, `--skip-invalid` sets `skipInvalid`.
package struct ScanSettings {
  /// When vectors, learnt shapes and batches are used. They change no answer, and tests compare the two extremes.
  package enum Shortcuts {
    case never, whereWorthwhile, always
  }

  package var threads = 1
  package var chunkBytes = 256 << 10
  package var shortcuts = Shortcuts.whereWorthwhile
  /// The keys that lead to the rows in each document: `["data", "items"]`. With nil, the first document shows whether
  /// they are under `results`.
  package var root: [String]?
  /// How a document from Parse Server's database becomes an object.
  package var storage = ParseStorage()
  /// Whether a row in Extended JSON is handed on as REST JSON, and not as it was written.
  package var respellsRows = false
  /// Whether a null among the rows is passed over, and not tested as a row with no keys.
  package var dropsNulls = false
  /// Takes the report of each malformed row, which is then skipped. Without it, the first is thrown.
  package var skipInvalid: ((QueryError) -> Void)?
  /// Looks for the keys that the query names.
  package var sample: DataSample?
  /// Is told from time to time how many bytes have been scanned.
  package var didAdvance: ((Int) throws -> Void)?
  /// Called for an input that is a whole array or export, which unlike lines shows that it was not cut off.
  package var didCloseContainer: (() -> Void)?
  /// Called before an error is thrown for an input that stops short, as a download does when it breaks off.
  package var didBreakOff: (() -> Void)?

  package init() {}
}
