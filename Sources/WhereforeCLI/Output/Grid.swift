import Wherefore

/// Prints results with a column for each key.
protocol ColumnPrinter: AnyObject {
  func print(_ result: QueryValue) throws
  func finish() throws
}

/// Results as cells under columns: the keys that the query selects, or else every key, as they first appear.
///
/// Only the last result shows what all the columns are, so rows can be put aside until then.
final class Grid {
  /// Bytes that UTF-8 never has.
  private static let cellEnd: UInt8 = 0xFE
  private static let rowEnd: UInt8 = 0xFF

  private(set) var headings: [String]
  /// The path of each column, if the query has chosen them.
  private let selected: [FieldPath]?
  private var columnOfKey: [ExactString: Int] = [:]
  private let spool = Spool(name: "<stdout>")

  init(_ projection: Projection) {
    selected = projection.selected?.uniqued().filter { !projection.excluded.contains($0) }
    headings = selected?.map(\.description) ?? []
  }

  /// Whether no result can add a column.
  var isFixed: Bool { selected != nil }

  /// A value for each column so far, and null where the result has none. A bare value stands under `SELF`.
  func cells(of result: QueryValue) -> [QueryValue] {
    if let selected { return selected.map { result.value(at: $0.keys[...]) } }
    let object = result.object ?? (result == .null ? [:] : ["SELF": result])
    var cells = [QueryValue](repeating: .null, count: headings.count)
    for member in object.members {
      if let column = columnOfKey[member.key] {
        cells[column] = member.value
      } else {
        columnOfKey[member.key] = headings.count
        headings.append(member.key.text)
        cells.append(member.value)
      }
    }
    return cells
  }

  func putAside(_ row: [String]) throws {
    var bytes: [UInt8] = []
    for cell in row {
      bytes += cell.utf8
      bytes.append(Self.cellEnd)
    }
    bytes.append(Self.rowEnd)
    try spool.append(bytes)
  }

  /// Gives back the rows that were put aside, each with a cell for every column.
  func forEachRow(_ take: ([String]) throws -> Void) throws {
    var row: [String] = []
    var cell: [UInt8] = []
    try withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 64 << 10) { buffer in
      while case let count = try spool.read(into: buffer), count > 0 {
        for byte in buffer[..<count] {
          switch byte {
          case Self.cellEnd:
            row.append(String(decoding: cell, as: UTF8.self))
            cell.removeAll(keepingCapacity: true)
          case Self.rowEnd:
            try take(row + repeatElement("", count: headings.count - row.count))
            row.removeAll(keepingCapacity: true)
          default: cell.append(byte)
          }
        }
      }
    }
  }
}

extension QueryValue {
  /// The value as a person would write it in a cell: a date as ISO text, and a pointer as its id.
  var cellText: String {
    switch self {
    case .null: ""
    case .string(let text): text
    case .date(let date): date.description
    case .pointer(let pointer): pointer.objectId
    case .file(let name, let url): url ?? name
    case .bytes(let bytes): Base64.encode(bytes)
    case .point(let point): "(\(point.latitude.shortestDescription), \(point.longitude.shortestDescription))"
    case .bool, .integer, .double, .polygon, .array, .object: json
    }
  }

  /// The value at a path. Through an array, it is the array of what each element has there.
  fileprivate func value(at keys: ArraySlice<ExactString>) -> QueryValue {
    guard let key = keys.first else { return self }
    guard let elements = array else { return restObject?[key.text]?.value(at: keys.dropFirst()) ?? .null }
    guard let index = key.arrayIndex else { return .array(elements.map { $0.value(at: keys) }) }
    return elements.dropFirst(index).first?.value(at: keys.dropFirst()) ?? .null
  }
}
