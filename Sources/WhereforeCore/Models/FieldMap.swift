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
  /// The keys of stored properties that the model's `CodingKeys` lack, so that its JSON has them under another name.
  private let uncodedKeys: Set<ExactString>

  init(of model: Any.Type, _ entries: [Entry]) {
    (self.model, unchecked) = (model, entries)
    let coding = CodingKeysProbe.keys(of: model)
    let stored = entries.filter { ($0.keyPath as? any PropertyAccess)?.isStored == true }.map(\.key)
    uncodedKeys = Set(stored.filter { key in coding.map { $0.init(stringValue: key.text) == nil } == true })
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

  package func maps(_ key: ExactString) -> Bool { unchecked.contains { $0.key == key } }

  var keys: [ExactString] { unchecked.map(\.key) }

  /// Each key that saving a model writes, with the value of its property.
  package func properties(of model: Any) throws(QueryError) -> [(key: ExactString, value: Any)] {
    try entries().compactMap { entry in model[keyPath: entry.keyPath].map { (entry.key, $0) } }
  }

  package func entries() throws(QueryError) -> [Entry] { try wellFormed().map(coded) }

  package func wellFormed() throws(QueryError) -> [Entry] {
    if let fault { throw fault }
    return unchecked
  }

  private func coded(_ entry: Entry) throws(QueryError) -> Entry {
    guard uncodedKeys.contains(entry.key) else { return entry }
    throw QueryError(
      .unmappedKeyPath,
      "The queryFields of \(model) name the key \(entry.key.text.quoted), but its CodingKeys do not; make the two agree."
    )
  }

  /// The message leaves the key path out, since printing one traps where a type was built without reflection.
  package func key(for keyPath: AnyKeyPath) throws(QueryError) -> ExactString {
    if let entry = try wellFormed().first(where: { $0.keyPath == keyPath }) { return try coded(entry).key }
    throw QueryError(
      .unmappedKeyPath,
      "The query uses a property of type \(type(of: keyPath).valueType) that the queryFields of \(model) leave out.")
  }

  package func entry(for key: ExactString, isChecked: Bool = true) throws(QueryError) -> Entry {
    if let entry = try wellFormed().first(where: { $0.key == key }) { return isChecked ? try coded(entry) : entry }
    let hint = Spelling.hint(for: key.text, among: unchecked.map(\.key.text))
    throw QueryError(
      .unmappedKeyPath, "The query tests \(key.text.quoted), which the queryFields of \(model) leave out.\(hint)")
  }
}

extension QueryableFields {
  package static var fieldTable: FieldTable { queryFields.table }
}
