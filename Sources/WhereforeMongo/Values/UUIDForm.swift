/// A way in which a plain collection may store a UUID. A query takes both for the same, and MongoDB does not.
enum UUIDForm: String, CaseIterable {
  case bytes, text

  static var textPattern: MongoValue { .regex(#"^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\z"#, options: "") }

  var other: UUIDForm { self == .bytes ? .text : .bytes }

  /// The member, equal to no value, by which a sub-query's set says that it has a UUID in this form.
  var mark: MongoValue { ["__wherefore": .string(rawValue)] }

  /// A test that every document passes which has this form in a field.
  func filter(on field: String) -> Filter {
    self == .text ? .test(field, "$eq", Self.textPattern) : .test(field, "$type", Identifier.uuid.bsonType)
  }
}
