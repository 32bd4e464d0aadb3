import Wherefore

/// The rows that `filter` reads: those of the files that are named, or of each class in `--data`.
struct FileRows: RowSource {
  /// Gives the files that hold a class.
  let files: (String) throws -> [DataFile]
  let reading: FileReading
  let catalog: SchemaCatalog?
  /// Changes the settings of each scan.
  let adjust: (inout ScanSettings) -> Void

  func has(_ className: String) -> Bool { (try? files(className))?.isEmpty != true }

  func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    for file in try files(className) {
      var settings = reading.settings(
        for: file, of: className.isEmpty ? file.className ?? "" : className, catalog: catalog)
      adjust(&settings)
      guard try RowStream.scan(try file.open(), with: program, settings: settings, take: take) else { return }
    }
  }

  /// The same rows, with one more change to the settings.
  func adjusted(_ change: @escaping (inout ScanSettings) -> Void) -> FileRows {
    FileRows(files: files, reading: reading, catalog: catalog) { settings in
      adjust(&settings)
      change(&settings)
    }
  }
}
