import WhereforeCore

/// What a field test looks at: a path, and how its first key is stored.
struct FilterSubject {
  let path: ResolvedPath
  let field: StoredField

  init(_ path: ResolvedPath, in field: StoredField) {
    self.path = path
    self.field = field
  }

  /// The dotted path, as it is stored.
  var name: String { name(ofFirst: path.keys.count) }

  func name(ofFirst count: Int) -> String {
    ([field.name] + path.keys[1..<count].map(\.text)).joined(separator: ".")
  }

  /// The type of the value at the whole path, if the schema gives it.
  var type: ValueType? { path.keys.count == 1 ? field.type?.valueType : nil }

  /// Whether the path cannot go through an array.
  var isDirect: Bool { path.keys.count == 1 || path.keys.count == 2 && field.type == .object }

  /// The positions of the keys that are read from a value which could be a pointer.
  var keysAfterUnknownValues: [Int] {
    guard field.type?.valueType.isScalar != true else { return [] }
    return Array(path.keys.indices.dropFirst(field.type == .object ? 2 : 1))
  }
}
