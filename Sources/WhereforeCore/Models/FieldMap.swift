/// The keys under which a model's properties are stored.
///
///     static let queryFields: FieldMap<Player> = [\.name: "playerName", \.score: "score", \.stats: "stats"]
///
/// Each property's type must be ``QueryValueConvertible``. A nested type names its own keys, as ``QueryableFields``.
/// A mistake in a map is thrown by the queries that use it.
public struct FieldMap<Model>: ExpressibleByDictionaryLiteral, Sendable {
  package let table: FieldTable

  /// Creates a map from key paths and their keys.
  public init(dictionaryLiteral entries: (PartialKeyPath<Model>, String)...) {
    table = FieldTable(of: Model.self, entries.map { FieldTable.Entry(keyPath: $0, key: ExactString($1)) })
  }
}

/// A ``FieldMap`` of any model. Key paths to properties hold nothing that can change.
package struct FieldTable: @unchecked Sendable {
  package struct Entry {
    package let keyPath: AnyKeyPath
    package let key: ExactString

    package var valueType: Any.Type { type(of: keyPath).valueType }
  }

  private let model: Any.Type
  private let unchecked: [Entry]
  private let fault: QueryError?

  init(of model: Any.Type, _ entries: [Entry]) {
    (self.model, unchecked) = (model, entries)
    var keys: Set<ExactString> = []
    fault =
      entries.lazy.compactMap { entry in
        Self.mistake(in: entry, isRepeat: !keys.insert(entry.key).inserted).map {
          QueryError(.unmappedKeyPath, "In the queryFields of \(model), \(entry.key.text.quoted) \($0).")
        }
      }.first { _ in true }
  }

  private static func mistake(in entry: Entry, isRepeat: Bool) -> String? {
    if isRepeat { return "is named twice" }
    if entry.key.text.isEmpty || entry.key.text.utf8.contains(0x2E) {
      return "is not one key; a nested type names its own keys, as QueryableFields"
    }
    return entry.valueType is any QueryValueConvertible.Type
      ? nil : "holds \(entry.valueType), which is neither QueryValueConvertible nor QueryableFields"
  }

  package func entries() throws(QueryError) -> [Entry] {
    if let fault { throw fault }
    return unchecked
  }

  /// The message leaves the key path out, since printing one traps where a type was built without reflection.
  package func key(for keyPath: AnyKeyPath) throws(QueryError) -> ExactString {
    if let entry = try entries().first(where: { $0.keyPath == keyPath }) { return entry.key }
    throw QueryError(
      .unmappedKeyPath,
      "The query uses a property of type \(type(of: keyPath).valueType) that the queryFields of \(model) leave out.")
  }

  package func entry(for key: ExactString) throws(QueryError) -> Entry {
    if let entry = try entries().first(where: { $0.key == key }) { return entry }
    let hint = Spelling.hint(for: key.text, among: unchecked.map(\.key.text))
    throw QueryError(
      .unmappedKeyPath, "The query tests \(key.text.quoted), which the queryFields of \(model) leave out.\(hint)")
  }
}

extension QueryableFields {
  package static var fieldTable: FieldTable { queryFields.table }
}

extension FieldTable.Entry {
  /// The type inside any optionals, arrays and sets.
  package var innermostType: Any.Type { Self.innermost(valueType) }

  package static func innermost(_ type: Any.Type) -> Any.Type {
    guard let wrapper = type as? any NativeWrapper.Type, !wrapper.hasKeys else { return type }
    return innermost(wrapper.wrappedType)
  }
}
