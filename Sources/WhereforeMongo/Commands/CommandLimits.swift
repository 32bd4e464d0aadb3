import WhereforeCore

/// MongoDB's limits on a command, past which the query is refused before it is sent.
enum CommandLimits {
  /// MongoDB takes 16 MiB and 200 levels. The rest is left for what a driver and a router add.
  static let bytes = 16_000_000
  static let levels = 180
  static let stages = 1000
  static let sortKeys = 32
  static let patternBytes = 16_384

  static var tooDeep: Refusal {
    Refusal(code: .targetLimit, message: "The command would nest deeper than MongoDB allows.")
  }

  private static var tooLong: Refusal {
    let remedy = "an include through an Array takes fewer if the schema gives it a targetClass"
    return Refusal(code: .targetLimit, message: "The pipeline would have over MongoDB's \(stages) stages; \(remedy).")
  }

  static func check(_ command: MongoValue) throws(Refusal) {
    var size = 0
    try measure(command, level: 1, size: &size)
  }

  /// Adds the most bytes that a value takes as BSON.
  private static func measure(_ value: MongoValue, level: Int, size: inout Int) throws(Refusal) {
    guard level <= levels else { throw tooDeep }
    guard size <= bytes else {
      throw Refusal(code: .targetLimit, message: "The command would be larger than the 16 MB that MongoDB allows.")
    }
    switch value {
    case .null, .bool, .integer, .double, .decimal, .date, .objectId: size += 16
    case .string(let text), .regex(let text, _): size += text.utf8.count + 6
    case .binary(let data, _): size += data.count + 5
    case .array(let elements):
      // The key of an element is its position.
      size += 5 + elements.count * (2 + String(elements.count).utf8.count)
      for element in elements { try measure(element, level: level + 1, size: &size) }
    case .document(let fields):
      size += 5
      for field in fields {
        if field.isPipeline, field.value.elements?.count ?? 0 > stages { throw tooLong }
        size += field.name.utf8.count + 2
        try measure(field.value, level: level + 1, size: &size)
      }
    }
  }
}

extension MongoValue.Field {
  /// Whether this lists stages, and not the constants that a key named `pipeline` is tested against.
  fileprivate var isPipeline: Bool {
    name == "pipeline" && value.elements?.first?.fields?.first?.name.hasPrefix("$") == true
  }
}
