import WhereforeCore

/// An expression, with what is known of its value before any document is read.
///
/// Every value is in the form that it has inside an Array or an Object, however its own field stores it.
struct Term {
  var value: MongoValue
  /// The type of the value wherever it is not nil. Nil if it could be any.
  var type: ValueType?
  /// The same for the elements, if the value is an array.
  var elementType: ValueType?
  /// The declared fields that the value comes from, if it is a pointer or an array of them.
  var sources: [PointerSource] = []

  init(_ value: MongoValue, _ type: ValueType? = nil) {
    self.value = value
    self.type = type
  }

  init(constant: QueryValue) { self.init(MongoValue(literal: constant), constant.type) }

  static var null: Term { Term(.null, .null) }

  var isConstant: Bool { value.reference == nil && !value.isContainer }

  func mayBe(_ type: ValueType) -> Bool { self.type == nil || self.type == type }

  /// Another expression of which the same is known.
  func with(_ value: MongoValue) -> Term {
    var term = self
    term.value = value
    return term
  }

  /// An expression for one member of this as a collection, where a value that is no array is its only member.
  func member(_ value: MongoValue) -> Term {
    var member = Term(value, type == .array ? elementType : type)
    member.sources = sources
    return member
  }

  /// An expression for an array of values like this one.
  func list(_ value: MongoValue) -> Term {
    var list = Term(value, .array)
    list.elementType = type
    list.sources = type == .pointer ? sources : []
    return list
  }

  /// An expression that gives the value of one of some terms.
  static func either(_ terms: [Term], _ value: MongoValue) -> Term {
    let present = terms.filter { $0.type != .null }
    var term = Term(value, present.map(\.type).uniqued().only ?? nil)
    term.elementType = present.map(\.elementType).uniqued().only ?? nil
    if present.allSatisfy({ !$0.sources.isEmpty }) { term.sources = present.flatMap(\.sources).uniqued() }
    return term
  }
}

extension MongoValue {
  static func pointer(to className: String, id: MongoValue) -> MongoValue {
    ["__type": "Pointer", "className": MongoValue(literal: .string(className)), "objectId": id]
  }

  static func point(latitude: MongoValue, longitude: MongoValue) -> MongoValue {
    ["__type": "GeoPoint", "latitude": latitude, "longitude": longitude]
  }

  /// Unlike `$in`, this hashes a set that is the same for every document.
  static func isIn(_ set: MongoValue, _ value: MongoValue) -> MongoValue { op("$setIsSubset", [value], set) }
}

extension ValueType {
  /// Whether equal values of this type are stored alike, so that MongoDB's own equality is right for them.
  var hasOneSpelling: Bool { isScalar || self == .null || self == .pointer }
}
