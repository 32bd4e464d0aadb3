import WhereforeCore

/// One top-level key as it is stored: `createdAt` is the value in `_created_at`.
struct StoredField {
  enum Form {
    /// As it would be inside an Array or an Object.
    case value
    /// A value that Parse Server creates under its own key, and updates under another name.
    case renamed(from: String)
    /// `"Team$t01"`. One that was created as null has that null under its own key.
    case pointer(to: String, nullIn: String)
    /// The file's name.
    case file
    /// `[longitude, latitude]`, or in a plain collection also GeoJSON.
    case point
    /// GeoJSON.
    case polygon
    /// Rows of a join collection, and nothing in the document.
    case relation(to: String)

    /// Whether a filter can look into the field as it does into a nested value.
    var isAsNested: Bool {
      switch self {
      case .value: true
      case .renamed, .pointer, .file, .point, .polygon, .relation: false
      }
    }
  }

  let name: String
  let form: Form
  /// Nil if no schema declares the key.
  let type: FieldType?

  init(_ name: String, _ form: Form, _ type: FieldType?) {
    self.name = name
    self.form = form
    self.type = type
  }

  /// Every field that may hold the value.
  var names: [String] {
    switch form {
    case .value, .file, .point, .polygon: [name]
    case .renamed(let other), .pointer(_, let other): [name, other]
    case .relation: []
    }
  }

  /// Whether it holds one value that MongoDB compares and sorts as Wherefore does.
  var isScalar: Bool {
    switch form {
    case .value: type?.valueType.isScalar == true
    case .pointer, .file: true
    case .renamed, .point, .polygon, .relation: false
    }
  }

  /// A constant as this field would hold it. Nil if it can hold nothing equal.
  func stored(_ value: QueryValue) -> MongoValue? {
    switch (form, value) {
    case (_, .null): .null
    case (.pointer(let target, _), .pointer(let pointer)) where ExactString(pointer.className) == ExactString(target):
      .string(target + "$" + pointer.objectId)
    case (.file, .file(let name, _)): .string(name)
    case (.point, .point(let point)): MongoValue(pair: point)
    default: nil
    }
  }
}

extension ValueType {
  /// Whether BSON has this type itself, with the same equality and order.
  var isScalar: Bool { isOrderedWhenComputed || self == .bytes }
}
