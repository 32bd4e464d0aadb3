internal import Foundation
import Wherefore

#if canImport(FoundationXML)
  internal import FoundationXML
#endif

/// One element of an XML file, such as `<entity name="Book">`.
struct MarkupElement {
  let name: String
  let attributes: [String: String]
  /// The index of the element around it.
  let parent: Int?
  var text = ""

  /// The elements of a file, in the order in which they open.
  static func all(in source: SourceText) throws(QueryError) -> [MarkupElement] {
    let path = source.file ?? ""
    // An entity can grow to any size, or name another file.
    guard !source.mentions("<!ENTITY") else {
      throw QueryError(.invalidSchema, "The file declares an XML entity, which Xcode never does.", inFile: path)
    }
    // The text is UTF-8 by now, whatever its declaration says.
    let declaration = source.bytes.starts(with: "<?xml".utf8) ? source.bytes.firstIndex(of: UInt8(ascii: ">")) : nil
    let parser = XMLParser(data: Data(source.bytes.dropFirst(declaration.map { $0 + 1 } ?? 0)))
    let collector = Collector()
    parser.delegate = collector
    guard parser.parse(), collector.open == nil, !collector.elements.isEmpty else {
      var fault = QueryDiagnostic(.invalidSchema, "The file is not well-formed XML.", inFile: path)
      fault.line = max(1, parser.lineNumber)
      throw QueryError([fault])
    }
    return collector.elements
  }
}

private final class Collector: NSObject, XMLParserDelegate {
  var elements: [MarkupElement] = []
  var open: Int?

  func parser(
    _: XMLParser, didStartElement name: String, namespaceURI: String?, qualifiedName: String?,
    attributes: [String: String]
  ) {
    elements.append(MarkupElement(name: name, attributes: attributes, parent: open))
    open = elements.count - 1
  }

  func parser(_: XMLParser, didEndElement: String, namespaceURI: String?, qualifiedName: String?) {
    open = open.flatMap { elements[$0].parent }
  }

  func parser(_: XMLParser, foundCharacters text: String) {
    if let open { elements[open].text += text }
  }
}
