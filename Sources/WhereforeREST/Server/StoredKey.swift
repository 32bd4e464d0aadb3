import WhereforeCore

/// A key as Parse Server reads it, and what the server makes of the values that it is compared with.
///
/// For the Pointer field `team`, `fault(comparing: "t01", by: nil)` says that a bare string is not taken for an id.
struct StoredKey {
  let path: FieldPath
  /// The type of the first key.
  let column: FieldType?
  private let className: String
  private let hasSchema: Bool
  private let behavior: ServerBehavior
  /// The values that stand for arguments that are not known, and so have no type to find fault with.
  private let placeholders: Placeholders

  init(
    _ path: FieldPath, in className: String, behavior: ServerBehavior, catalog: SchemaCatalog?,
    placeholders: Placeholders = .none
  ) {
    self.path = path
    self.className = className
    self.behavior = behavior
    self.placeholders = placeholders
    hasSchema = catalog?.fields(of: className) != nil
    column = path.keys.first.flatMap { catalog.storedType(of: $0, in: className) }
  }

  var isDotted: Bool { path.keys.count > 1 }
  /// The type of the value. A schema gives none for a dotted key.
  var type: FieldType? { isDotted ? nil : column }
  var isRelation: Bool { if case .relation = type { true } else { false } }

  /// Whether the value is known to have no keys of its own, as a string or a date has none.
  var hasNoKeys: Bool { type != nil && type != .object && type != .array && type?.targetClass == nil }

  /// What is wrong with the key, whatever it is compared with.
  var fault: ServerFault? {
    if isDotted, path.keys[0] == "ACL" { return .misread("keeps ACLs apart, and finds nothing under 'ACL'") }
    if let reason = behavior.reasonToReject(key: path) { return .rejected("the key \(path.quoted): \(reason)") }
    if behavior.storesSpecially(path, in: className) { return .misread(ServerWording.storesSpecially(path.quoted)) }
    guard isDotted else { return nil }
    let first = path.keys[0].text.quoted
    if column?.targetClass != nil { return .misread("does not follow \(first) with a dotted key; use a sub-query") }
    guard column == .geoPoint, behavior.has(.storesPointsAsPairs) else { return nil }
    let isCoordinate = behavior.storedIndex(ofCoordinate: path.keys[1]) != nil || path.keys[1].arrayIndex != nil
    return isCoordinate ? .misread("stores \(first) as a bare pair, longitude first") : nil
  }

  /// What goes wrong with a value under the operator `name`, alone or in its list. `name` is nil for a bare value.
  func fault(comparing value: QueryValue, by name: String?) -> ServerFault? {
    if isRelation { return relationFault(value, name) }
    if let fault = shapeFault(value, name) ?? storedFormFault(value, name) { return fault }
    if behavior.roundsNumber(in: value) { return .misread("holds every number as a double, and rounds this one") }
    let isNestedPoint = value.type == .point && (isDotted || type == .array)
    guard !value.children.isEmpty || isNestedPoint else { return nil }
    if behavior.missesNestedValue(in: value) {
      return .misread("does not convert a date, bytes or a file inside an array or object, so it equals nothing")
    }
    return behavior.dependsOnKeyOrder(value) ? .keyOrder : nil
  }

  /// What goes wrong with how a value is written, which the value itself does not show: `+0100` in a date, say.
  func fault(inSpellingOf json: JSON) -> ServerFault? {
    if let date = dateText(in: json), Timestamp(iso8601: date) != nil, date.contains("T") {
      let hasPlainZone = date.last == "Z" || date.dropLast(2).last == ":"
      if !hasPlainZone { return .misread("may not read a time zone without its colon; write +01:00") }
    }
    guard behavior.has(.comparesKeyOrder) else { return nil }
    return json.children.contains(where: \.holdsReorderedPointer) ? .keyOrder : nil
  }

  /// The text that the server reads as a date: a Date's `iso`, or a plain string on `createdAt` or `updatedAt`.
  private func dateText(in json: JSON) -> String? {
    if json["__type"]?.string == "Date" { return json["iso"]?.string }
    return path.keys[0].isTimestampKey ? json.string : nil
  }

  private func relationFault(_ value: QueryValue, _ name: String?) -> ServerFault? {
    if let name {
      guard ["$in", "$nin", "$ne"].contains(name) else {
        return .misread("drops \(name) on a Relation, where it knows a bare Pointer, $in, $ne and $nin")
      }
      if value == .null { return .rejected("null under an operator on a Relation") }
    }
    if placeholders.contains(value) { return nil }
    guard let pointer = value.pointer else { return .misread("finds the members of a Relation only by Pointer") }
    return pointer.className == column?.targetClass ? nil : .misread("ignores the class of a Pointer on a Relation")
  }

  /// The faults of arrays and objects, which need a different spelling in each position.
  private func shapeFault(_ value: QueryValue, _ name: String?) -> ServerFault? {
    guard value.type == .array || value.type == .object, path != .objectId, name != "$all" else { return nil }
    guard let name else { return bareShapeFault(value) }
    if name == "$in" || name == "$nin", behavior.flattensInList(value.type) {
      return .misread("flattens an array inside \(name) into the list")
    }
    return isDotted ? .rejected("\(value.type.phrase) under \(name) on a dotted key") : needingArrayField(value)
  }

  private func bareShapeFault(_ value: QueryValue) -> ServerFault? {
    if value == [] { return .misread("reads a bare [] as {}; an empty array is {\"$eq\":[]}") }
    if value == [:] {
      let canBeEmpty = isDotted || type == .object || type == .array
      return canBeEmpty ? nil : .misread("reads a bare {} as equality with an empty object, not as no constraint")
    }
    if isDotted { return nil }
    return value.type == .array ? .rejected("a bare array on a top-level key; use $eq") : needingArrayField(value)
  }

  private func needingArrayField(_ value: QueryValue) -> ServerFault? {
    guard type != .array, hasSchema || type != nil else { return nil }
    return .rejected("\(value.type.phrase) as the operand of a field that is not an Array")
  }

  /// The faults of values that a top-level field stores in another form, as it stores a file as its name.
  private func storedFormFault(_ value: QueryValue, _ name: String?) -> ServerFault? {
    guard !placeholders.contains(value) else { return nil }
    if let fault = fieldTypeFault(value, name) { return fault }
    guard let name, name != "$all" else { return nil }
    if Inequality(parseOperator: name) != nil, behavior.misorders(value, in: column) {
      return .misread("orders a Pointer against every object in an Array")
    }
    if value.type == .point, type != .array, name == "$in" || name == "$nin", behavior.flattensInList(.point) {
      return .misread("flattens a GeoPoint inside a list")
    }
    guard isDotted, behavior.missesOnDottedKey(value.type) else { return nil }
    return .misread("never finds \(value.type.phrase) under \(name) on a dotted key")
  }

  /// The faults that come from the field's type, such as a 1 that is meant for true on a Boolean field.
  private func fieldTypeFault(_ value: QueryValue, _ name: String?) -> ServerFault? {
    if case .pointer = type, behavior.has(.storesPointersAsText) {
      if value.type == .string, name == nil || name == "$all" {
        return .misread("matches a bare string with a Pointer field's stored form, not with its objectId")
      }
      if value.type == .pointer, name == "$all" { return .misread("matches nothing with $all on a Pointer field") }
    }
    if (type == .file && value.type == .string) || (type == .string && value.type == .file) {
      return .misread("takes a file and its name for the same value")
    }
    if type == .geoPoint, value.type == .number || value.type == .array, behavior.has(.storesPointsAsPairs) {
      return .misread("compares this with a point's stored coordinates")
    }
    if type == .boolean, value.type == .number, value == 0 || value == 1, Inequality(parseOperator: name ?? "") == nil {
      return .misread("does not take 0 and 1 for false and true")
    }
    if type == .date, value.type == .string, let name, path.keys[0].isTimestampKey {
      return .misread("reads a string as a date only when it stands bare; under \(name) it needs a Date")
    }
    return nil
  }
}

extension JSON {
  fileprivate var children: [JSON] { elements ?? members?.map(\.value) ?? [] }

  /// Whether this is or holds a pointer whose keys are not in the order in which the server stores them.
  fileprivate var holdsReorderedPointer: Bool {
    guard self["__type"]?.string == "Pointer" else { return children.contains(where: \.holdsReorderedPointer) }
    return members?.map(\.key) != ["__type", "className", "objectId"]
  }
}
