import WhereforeCore

/// The binary data of one length and some subtypes. It is read as bytes, but to MongoDB it equals no constant's bytes.
struct SubtypeRange {
  let bounds: [(inequality: Inequality, value: MongoValue)]

  /// The data that could have the bytes of some constants, and is not among their ``MongoValue/spellings(of:in:)``.
  static func all(besides constants: [QueryValue], in storage: Storage) -> [SubtypeRange] {
    guard !storage.isParse else { return [] }
    let lengths = constants.compactMap { if case .bytes(let bytes) = $0 { bytes.count } else { nil } }
    return lengths.uniqued().flatMap { length in
      // MongoDB orders binary data by its length, then its subtype, and then its bytes.
      func first(_ subtype: UInt8) -> MongoValue { .binary(Array(repeating: 0, count: length), subtype: subtype) }
      func last(_ subtype: UInt8) -> MongoValue { .binary(Array(repeating: .max, count: length), subtype: subtype) }
      guard length == 16 else { return [SubtypeRange(bounds: [(.greater, last(0)), (.lessOrEqual, last(.max))])] }
      return [
        SubtypeRange(bounds: [(.greater, last(0)), (.less, first(3))]),
        SubtypeRange(bounds: [(.greater, last(5)), (.lessOrEqual, last(.max))]),
      ]
    }
  }

  /// Whether a bound value lies in the range.
  func contains(_ value: MongoValue) -> MongoValue { .and(bounds.map { .compare(value, $0.inequality, $0.value) }) }

  /// A test that every document passes which has such data at a path.
  func filter(on path: String) -> Filter { .all(of: bounds.map { .test(path, $0.inequality.mongoOperator, $0.value) }) }
}
