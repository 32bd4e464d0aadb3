import WhereforeCore

/// The binary files that people give in place of text, known by their first bytes.
enum BinaryFormat {
  /// How many bytes it takes to know them all.
  static let longestMark = 265

  private static let archive = "unpack it first"
  private static let dump = "write JSON with mongoexport, or convert it with bsondump"

  private static let marks: [(offset: Int, bytes: [UInt8], name: String, advice: String)] = [
    (0, InputFile.gzipMark, "compressed with gzip", archive),
    (0, [0xFF, 0xFE, 0x00, 0x00], "in UTF-32", "save it as UTF-8"),
    (0, [0x00, 0x00, 0xFE, 0xFF], "in UTF-32", "save it as UTF-8"),
    (0, [0x50, 0x4B, 0x03, 0x04], "a zip archive or a spreadsheet", "unpack it first, or save it as JSON"),
    (0, [0xFD, 0x37, 0x7A, 0x58, 0x5A], "compressed with xz", archive),
    (0, [0x28, 0xB5, 0x2F, 0xFD], "compressed with zstd", archive),
    (4, Array("1AY&SY".utf8), "compressed with bzip2", archive),
    (257, Array("ustar\0".utf8), "a tar archive", archive),
    (257, Array("ustar  \0".utf8), "a tar archive", archive),
    (0, [0x6D, 0xE2, 0x99, 0x81], "an archive of BSON from mongodump", "restore it, and write JSON with mongoexport"),
    (0, Array("PAR1\u{15}".utf8), "Parquet", "convert it to JSON"),
    (0, Array("SQLite format 3\0".utf8), "an SQLite database", "name it as the file of filter or of schema"),
  ]

  /// Why a file that starts so cannot be read as text. Nil if it may be text.
  static func refusal(of start: [UInt8]) -> String? {
    if let format = marks.first(where: { start.dropFirst($0.offset).starts(with: $0.bytes) }) {
      return "The file is \(format.name); \(format.advice)."
    }
    // A document of BSON starts with its length in four bytes, the type of its first value, and that value's name.
    if start.count > 5, start[0] != 0xFF || start[1] != 0xFE, start[3] == 0, (0x01...0x13).contains(start[4]),
      start[5] != 0
    {
      return "The file is BSON, as mongodump writes, not text; \(dump)."
    }
    // Read as UTF-8, such a file would seem to hold no rows or queries, and skipping its faults would hide that.
    guard start.count >= 2, (start[0] == 0) != (start[1] == 0) else { return nil }
    return "The file has a zero byte at its start, as UTF-16 without a byte-order mark does; save it as UTF-8."
  }
}
