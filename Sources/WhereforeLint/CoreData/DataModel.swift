import Wherefore

/// The current version of a Core Data model, such as `Library.xcdatamodeld`: its entities, and its own predicates.
struct DataModel {
  /// One entity, without what it inherits.
  struct Entity {
    let name: String
    let className: String?
    let parent: String?
    var fields: [String: FieldType] = [:]
  }

  private static let bundleSuffix = ".xcdatamodeld"
  private static let versionSuffix = ".xcdatamodel"

  /// The file that describes the version.
  let source: SourceText
  private(set) var entities: [Entity] = []
  /// The predicates of fetch request templates, fetched properties and partial indexes.
  private(set) var queries: [FoundQuery] = []

  /// Whether a path is that of a model, of one of its versions, or of the file in a version.
  static func isOne(_ path: String) -> Bool {
    let names = path.parts(separatedBy: "/").filter { !$0.isEmpty }
    guard let name = names.last == "contents" ? names.dropLast().last : names.last else { return false }
    return name.hasSuffix(versionSuffix) || name.hasSuffix(bundleSuffix)
  }

  init(path: String) throws(QueryError) {
    source = try SourceText(contentsOf: try Self.file(of: path), limit: QueryLimits().rowBytes)
    let elements = try MarkupElement.all(in: source)
    guard elements[0].name == "model" else {
      throw QueryError(.invalidSchema, "The file is XML, but no Core Data model.", inFile: source.file ?? path)
    }
    var searched = 0
    for element in elements {
      let owner = element.parent.map { elements[$0] }
      if element.name == "entity", let name = element.attributes["name"] {
        let className = element.attributes["representedClassName"]?.parts(separatedBy: ".").last
        entities.append(Entity(name: name, className: className, parent: element.attributes["parentEntity"]))
      } else if owner?.name == "entity", let name = element.attributes["name"], let last = entities.indices.last {
        entities[last].fields[name] = Self.type(of: element) ?? entities[last].fields[name]
      }
      for attribute in ["predicateString", "partialIndexPredicate"] {
        guard let text = element.attributes[attribute], let range = range(ofValueOf: attribute, after: &searched),
          !text.isEmpty
        else { continue }
        var query = FoundQuery(texts: [placed(text, in: range)], dialect: .foundation, range: range, argumentCount: 0)
        query.entity = (element.attributes["entity"] ?? owner?.attributes["name"]).map(EntityName.entity)
        queries.append(query)
      }
    }
  }

  /// The `contents` file of the version that a path stands for.
  private static func file(of path: String) throws(QueryError) -> String {
    let path = path.hasSuffix("/") ? String(path.dropLast()) : path
    guard FileSystem.isDirectory(path) else { return path }
    guard path.hasSuffix(bundleSuffix) else { return path + "/contents" }
    let versions = try FileSystem.entries(of: path).map(\.name).filter { $0.hasSuffix(versionSuffix) }
    if let only = versions.only { return "\(path)/\(only)/contents" }
    let marker = path + "/.xccurrentversion"
    let named = FileSystem.isFile(marker) ? try MarkupElement.all(in: try SourceText(contentsOf: marker)) : []
    guard let current = versions.first(where: named.map(\.text).contains) else {
      let message = "No .xccurrentversion says which version of the model is current; name that .xcdatamodel itself."
      throw QueryError(.invalidSchema, message, inFile: path)
    }
    return "\(path)/\(current)/contents"
  }

  /// The type of a property. Nil for an element that is none.
  private static func type(of property: MarkupElement) -> FieldType? {
    if property.name == "relationship", let target = property.attributes["destinationEntity"] {
      return property.attributes["toMany"] == "YES" ? .pointers(to: target) : .pointer(to: target)
    }
    guard ["attribute", "relationship", "fetchedProperty"].contains(property.name) else { return nil }
    switch property.attributes["attributeType"] {
    case "String", "UUID", "URI": return .string
    case "Integer 16", "Integer 32", "Integer 64", "Decimal", "Double", "Float": return .number
    case "Boolean": return .boolean
    case "Date": return .date
    default: return DataModels.anything
    }
  }

  /// Where the value of the next attribute with a name stands in the file. The XML parser does not say.
  private func range(ofValueOf attribute: String, after searched: inout Int) -> Range<Int>? {
    let bytes = source.bytes
    let found = bytes.withUnsafeBufferPointer { attribute.withBytes($0.part(searched..<$0.count).offset) }
    guard let found, let quote = bytes[(searched + found)...].firstIndex(where: { $0 == "\"" || $0 == "'" }),
      let end = bytes[(quote + 1)...].firstIndex(of: bytes[quote])
    else { return nil }
    searched = end
    return quote + 1..<end
  }

  /// An attribute's text with the place of each character. One such as `&lt;` takes several bytes in the file.
  private func placed(_ text: String, in range: Range<Int>) -> EmbeddedText {
    var placed = EmbeddedText()
    var rest = source.bytes[range]
    for scalar in text.unicodeScalars {
      placed.append(scalar.utf8, from: rest.startIndex)
      let reference = rest.first == UInt8(ascii: "&") ? rest.prefix { $0 != ";" }.count + 1 : nil
      rest = rest.dropFirst(reference ?? scalar.utf8.count)
    }
    placed.end = range.upperBound
    return placed
  }
}
