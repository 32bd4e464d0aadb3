import WhereforeCore

/// One operator on a key, or its bare value, as a server on PostgreSQL reads it.
///
/// For the Array `tags`, the `fault` of the bare `"red"` is that the server reads it as JSON text.
struct ColumnTest {
  let key: StoredKey
  /// Nil for a bare value.
  let name: String?
  let operand: JSON
  let origin: Origin

  private var value: QueryValue? { try? operand.value() }
  private var isEquality: Bool { name == nil || name == "$eq" || name == "$ne" }
  private var isList: Bool { name == "$in" || name == "$nin" }
  private var isRange: Bool { Inequality(parseOperator: name ?? "") != nil }

  /// What goes wrong for the objects that have no value under the key.
  func faultOnNull(isNegated: Bool) -> ServerFault? {
    let lost = ServerFault.misreadByPostgres("loses the objects without \(key.path.quoted) here")
    switch name {
    case "$exists", "$options", "$maxDistance": return nil
    case "$ne": return key.type == .array ? lost : nil
    case "$nin", "$notInQuery", "$dontSelect", "$containedBy": return lost
    case "$in" where operand.elements?.isEmpty == true, "$inQuery", "$select":
      return .misreadByPostgres("matches the objects without \(key.path.quoted) if this list is empty")
    default: return isNegated && value != .null ? lost : nil
    }
  }

  /// What goes wrong whatever the objects hold. `siblings` is all that stands under the key.
  func fault(among siblings: JSON) -> ServerFault? {
    if name == "$ne", value == .null, siblings.members?.count != 1 {
      return .misreadByPostgres("drops the operators beside $ne: null; give each its own $and branch")
    }
    if value?.canBeStoredInColumn == false { return .rejected("a NUL, on PostgreSQL") }
    if key.isDotted { return dottedFault }
    if key.type == .array { return arrayFault }
    if isRange { return rangeFault }
    if isList { return operand.elements?.lazy.compactMap { try? $0.value() }.compactMap(fault(ofItem:)).first }
    if isEquality { return value == .null ? nil : value.flatMap(fault(ofItem:)) }
    switch name {
    case "$regex": return patternFault(options: siblings["$options"]?.string ?? "")
    case "$all", "$containedBy": return .misreadByPostgres("runs \(name ?? "") wrongly, or fails on it")
    case "$geoIntersects": return .misreadByPostgres("takes the edges of a stored polygon for straight lines")
    case "$maxDistanceInKilometers", "$maxDistanceInMiles", "$maxDistanceInRadians":
      return .misreadByPostgres("ignores \(name ?? ""); send $maxDistance, in radians")
    case "$nearSphere", "$within", "$geoWithin": return typeFault(.point)
    default: return nil
    }
  }

  private var dottedFault: ServerFault? {
    guard key.column == nil || key.column == .object || key.column == .array else {
      return .rejected("a dotted key in a column that holds no JSON, on PostgreSQL")
    }
    if key.column == .array { return .misreadByPostgres("does not look inside the elements of an array") }
    if name == "$in" { return .misreadByPostgres("reads $in on a dotted key as an array that holds all of its items") }
    if name == "$nin" || name == "$exists" || (name == "$ne" && value == .null) {
      return .misreadByPostgres("drops \(name ?? "") on a dotted key, or fails on it")
    }
    guard isEquality, value == .null || value?.isOnlyText == true else {
      return name == "$options" ? nil : .misreadByPostgres("compares a nested value as text, or casts it and may fail")
    }
    return .misreadByPostgres("misses this value where \(key.path.quoted) is an array, or lies in one")
  }

  private var arrayFault: ServerFault? {
    let items = operand.elements?.compactMap { try? $0.value() } ?? []
    switch name {
    case "$in", "$nin":
      if items.contains(where: { $0.type == .array }) { return .misread("flattens an array inside a list") }
      return items.contains(.null) ? .misreadByPostgres("does not match null with a missing array") : nil
    case "$exists", "$options", "$inQuery", "$notInQuery", "$select", "$dontSelect": return nil
    case "$all": return .misreadByPostgres("counts an element of $all twice if it is there twice; use $and of $in")
    case "$containedBy":
      let areScalars = items.allSatisfy { $0.restObject == nil && $0.type != .array }
      return areScalars ? nil : .misreadByPostgres("reaches into nested values with $containedBy")
    case _ where isEquality && value == .null: return .misreadByPostgres("misses an array that holds null")
    case "$ne": return value?.type == .array ? .misreadByPostgres("does not compare the whole array under $ne") : nil
    case nil where value?.type == .pointer: return nil
    case nil, "$eq": return .misreadByPostgres("compares this with the whole array, or fails; use $in for an element")
    default: return .rejected("\(name ?? "") on the elements of an array, on PostgreSQL")
    }
  }

  private var rangeFault: ServerFault? {
    guard operand["$relativeTime"] == nil, let bound = value else { return typeFault(.date) }
    if bound == false || bound == "" || bound == .null { return .misreadByPostgres("drops this bound, or fails on it") }
    switch bound.type {
    case .number, .boolean, .date: return typeFault(bound.type)
    case .string where key.path.keys[0].isTimestampKey: return nil
    case .string where key.type == .date: return typeFault(.string)
    case .string, .pointer, .file: return .misreadByPostgres("orders text by the database's collation")
    case .null, .bytes, .point, .polygon, .array, .object: return .misreadByPostgres("orders this value as JSON")
    }
  }

  /// What goes wrong with a value that a column is to be equal to.
  private func fault(ofItem item: QueryValue) -> ServerFault? {
    switch item.type {
    case .null: return .misreadByPostgres("drops a null from a list, or fails on it; use $or")
    case .date where name != nil: return .rejected("a Date under \(name ?? ""), on PostgreSQL; send its ISO string")
    case .file: return .rejected("a File, on PostgreSQL; send its name")
    case .bytes where name == nil, .object where name == nil:
      return .rejected("this bare value, on PostgreSQL; use $eq")
    case .point where name != nil && name != "$ne", .array:
      return .rejected("\(item.type.phrase) here, on PostgreSQL")
    case .polygon: return .misreadByPostgres("compares polygons only roughly")
    case .string where key.type?.valueType == .pointer || key.path.keys[0].isTimestampKey: return nil
    case .pointer where key.type?.targetClass != nil && key.type?.targetClass != item.pointer?.className:
      return .misreadByPostgres("ignores the class of a pointer")
    default: return typeFault(item.type)
    }
  }

  private func typeFault(_ type: ValueType) -> ServerFault? {
    guard let column = key.type?.valueType, column != type else { return nil }
    return .misreadByPostgres("casts \(type.phrase) to \(column.phrase), or fails")
  }

  private func patternFault(options: String) -> ServerFault? {
    if let fault = typeFault(.string) { return fault }
    let pattern = RegexPattern(operand.string ?? "", options: RegexOptions(letters: options) ?? [])
    guard !ServerBehavior.columnsReadAlike(pattern) else { return nil }
    return .misreadByPostgres("reads this pattern by the database's own rules and locale")
  }
}
