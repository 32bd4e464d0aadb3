import Wherefore

/// The rows that `filter` reads: those of the files that are named, or of each class in `--data`.
struct FileRows: RowSource {
  /// Gives the files that hold a class.
  let files: (String) throws -> [DataFile]
  let reading: FileReading
  let catalog: SchemaCatalog?
  /// Changes the settings of each scan.
  let adjust: (inout ScanSettings) -> Void

  var form: RowForm { .text }

  func has(_ className: String) -> Bool { (try? files(className))?.isEmpty != true }

  func scan(_ className: String, ids: [String]?, with program: Program, take: (Hits) throws -> Bool) throws {
    for file in try files(className) {
      var settings = reading.settings(
        for: file, of: className.isEmpty ? file.className ?? "" : className, catalog: catalog)
      adjust(&settings)
      let mayHideRows = program.hidesRows && settings.root?.isEmpty == false
      let input: any ByteInput = mayHideRows ? try verified(file, with: program, settings: settings) : try file.open()
      guard try RowStream.scan(input, with: program, settings: settings, take: take) else { return }
    }
  }

  /// The text of a file that has been scanned once to its end. An ACL may come after the rows that it hides, and the
  /// scan must refuse it before any of them is handed on.
  private func verified(_ file: DataFile, with program: Program, settings: ScanSettings) throws -> any ByteInput {
    var trial = settings
    trial.sample = nil
    let spool = RawFile.size(of: file.path) == nil || file.path == "-" ? try Spool(try file.open()) : nil
    let input: any ByteInput = if let spool { spool } else { try file.open() }
    try RowStream.scan(input, with: program, settings: trial) { _ in true }
    guard let spool else { return try file.open() }
    spool.rewind()
    return spool
  }

  /// The same rows, with one more change to the settings.
  func adjusted(_ change: @escaping (inout ScanSettings) -> Void) -> FileRows {
    FileRows(files: files, reading: reading, catalog: catalog) { settings in
      adjust(&settings)
      change(&settings)
    }
  }
}
