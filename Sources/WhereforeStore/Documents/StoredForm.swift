import Wherefore

/// An object as the store keeps it: in the one spelling that the SQL reads, and with pointers for its included objects.
///
/// `{"team":{"__type":"Object","className":"Team","objectId":"t1","town":"Oslo"}}` keeps a pointer under `team`, and
/// has the team's own form in `included`.
struct StoredForm {
  let pointer: ObjectPointer
  var object = QueryObject()
  private(set) var included: [StoredForm] = []
  /// The keys under which this was included, from the object that included it.
  private(set) var path: [ExactString] = []

  /// `levels` is how much deeper the object may nest.
  init(_ given: QueryObject, className: String, directory: Directory, levels: Int) throws(QueryError) {
    var id = given["objectId"] ?? .null
    if id == .null { id = .string(ObjectPointer.newLocalId()) }
    pointer = ObjectPointer(className: className, objectId: id.string ?? "")
    guard !className.isEmpty, !pointer.objectId.isEmpty, !QueryValue.pointer(pointer).hasNUL else {
      throw QueryError(
        .unstorableObject, "An object needs a class and an objectId that are strings, not empty, and without U+0000.")
    }
    if given["__type"] == "Object", let named = given["className"], named != .string(className) {
      throw QueryError(
        .unstorableObject, "The object \(pointer.objectId.quoted) names another class than \(className.quoted).")
    }
    guard given[DumpedACL.key.text] == nil else { throw DumpedACL.fault }
    var given = given
    if given["__type"] == "Object" {
      given["__type"] = nil
      given["className"] = nil
    }
    given["objectId"] = id
    let types = directory.fields(of: className)
    let members = try given.members.map { member throws(QueryError) -> (String, QueryValue) in
      let type = directory.catalog?.type(of: member.key, in: className) ?? types[member.key]
      return (member.key.text, try field(member.key, member.value, type: type, directory, levels: levels - 1))
    }
    object = QueryObject(members)
  }

  /// The JSON of an object that is in this form.
  static func text(of object: QueryObject, _ pointer: ObjectPointer, limits: QueryLimits) throws(QueryError) -> [UInt8]
  {
    let bytes = JSONWriter.withBytes(of: .object(object)) { Array($0) }
    guard bytes.count <= limits.rowBytes else {
      throw QueryError(
        .rowTooLarge, "The JSON of \(pointer.phrase) is longer than the limit of \(limits.rowBytes) bytes.")
    }
    return bytes
  }

  /// The stored value of a top-level key, checked against its type. A timestamp is kept as plain text.
  private mutating func field(
    _ key: ExactString, _ given: QueryValue, type: FieldType?, _ directory: Directory, levels: Int
  ) throws(QueryError) -> QueryValue {
    guard !key.text.utf8.contains(0), key != "__type" else { throw fault(key, "is not allowed as a key") }
    let date = key.isTimestampKey ? given.string.flatMap(Timestamp.init(iso8601:)) : nil
    let value = try flattened(date.map(QueryValue.date) ?? given, at: [key], directory, levels: levels)
    // The SQL relies on the catalog, as it does on a column's type.
    if let type, value != .null, !type.admits(value) {
      let pointers = type.stored == .array ? "an array of pointers" : "a pointer"
      let wanted = type.targetClass.map { "\(pointers) to \($0.quoted)" } ?? type.valueType.phrase
      let found = value.pointer.map { "a pointer to \($0.className.quoted)" } ?? value.type.phrase
      throw fault(key, "must be \(wanted), but is \(found)")
    }
    guard key.isTimestampKey, case .date(let date) = value else { return value }
    return .string(date.description)
  }

  /// A value with a pointer for each included object, which is added to `included`.
  private mutating func flattened(_ value: QueryValue, at path: [ExactString], _ directory: Directory, levels: Int)
    throws(QueryError) -> QueryValue
  {
    let key = path[0]
    if value.hasNUL { throw fault(key, "holds the character U+0000, at which SQLite would cut the text") }
    if let reason = value.fault { throw fault(key, "holds a bad value. \(reason.message.dropLast())") }
    switch value {
    case .date(let date) where !date.hasSortableText: throw fault(key, "holds a date outside the years 0 to 9999")
    case .array(let elements):
      guard levels > 0 else { throw fault(key, "nests deeper than the limit") }
      return .array(
        try elements.map { element throws(QueryError) in
          try flattened(element, at: path, directory, levels: levels - 1)
        })
    case .object(let object):
      guard levels > 0 else { throw fault(key, "nests deeper than the limit") }
      if object["__type"] == "Object", let className = object["className"]?.string {
        var form = try StoredForm(object, className: className, directory: directory, levels: levels)
        form.path = path
        included.append(form)
        return .pointer(form.pointer)
      }
      let plain = QueryObject(
        try object.members.map { member throws(QueryError) in
          (member.key.text, try flattened(member.value, at: path + [member.key], directory, levels: levels - 1))
        })
      guard plain["__type"] != nil else { return .object(plain) }
      // A date or the like that was built by hand would be read back as one.
      guard let typed = try? QueryValue(restObject: plain) else {
        throw fault(key, "holds a \"__type\" that does not fit its fields")
      }
      if let lost = plain.first(where: { typed.restObject?[$0.key] == nil && $0.value != .null }) {
        throw fault(key, "holds \(typed.type.phrase) with the field \(lost.key.quoted), which would be lost")
      }
      return typed.type == .object ? typed : try flattened(typed, at: path, directory, levels: levels)
    case .null, .bool, .integer, .double, .string, .date, .bytes, .pointer, .file, .point, .polygon:
      guard levels >= value.type.levelsInJSON else { throw fault(key, "nests deeper than the limit") }
      return value
    }
  }

  private func fault(_ key: ExactString, _ problem: String) -> QueryError {
    QueryError(.unstorableObject, "The key \(key.text.quoted) of \(pointer.phrase) \(problem).")
  }
}

extension ValueType {
  /// How deep REST JSON nests to spell a value, apart from its elements: 1 for `{"__type":"Date","iso":…}`.
  fileprivate var levelsInJSON: Int {
    switch self {
    case .null, .boolean, .number, .string: 0
    case .date, .bytes, .pointer, .file, .point, .array, .object: 1
    case .polygon: 3
    }
  }
}

extension FieldType {
  fileprivate func admits(_ value: QueryValue) -> Bool {
    if case .relation = self { return value.object?["__type"] == "Relation" }
    if case .pointers(let className) = self {
      return value.array?.allSatisfy { $0 == .null || FieldType.pointer(to: className).admits($0) } == true
    }
    return value.type == valueType
      && value.pointer.map { ExactString($0.className) } == targetClass.map { ExactString($0) }
  }
}
