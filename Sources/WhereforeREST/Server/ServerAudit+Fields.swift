import WhereforeCore

// What stands under one key, such as `"level":{"$gt":3}`.
extension ServerAudit {
  mutating func field(_ member: JSON.Member, at position: Position) {
    guard let path = try? FieldPath(dotted: member.key) else { return }
    let key = storedKey(path, in: position.className)
    report(key.fault, at: member.keyOrigin)
    if key.isRelation, position.isUnderNor {
      report(.misread("takes a Relation under $nor for a missing key; use $ne or $nin"), at: member.origin)
    }
    let operators = member.value.members?.filter(\.isOperator) ?? []
    if !operators.isEmpty, member.value["__type"] != nil, position.depth > 0 {
      report(.misread("drops operators beside a bare Pointer, except at the top level; use $eq"), at: member.origin)
    }
    if operators.count(where: { behavior.addsToOneList($0.key) }) > 1 {
      let union = "gives the union of $in, $inQuery and $select on one key; give each its own $and branch"
      report(.misread(union), at: member.origin)
    }
    if behavior.has(.storesColumns), !key.isRelation { return column(member, on: key, at: position) }
    if operators.isEmpty { operand(member.value, of: nil, on: key) }
    for constraint in operators { self.constraint(constraint, among: member.value, on: key, at: position) }
  }

  private mutating func operand(_ json: JSON, of name: String?, on key: StoredKey) {
    guard let value = try? json.value() else { return }
    report(key.fault(comparing: value, by: name) ?? key.fault(inSpellingOf: json), at: json.origin)
  }

  private mutating func constraint(
    _ member: JSON.Member, among siblings: JSON, on key: StoredKey, at position: Position
  ) {
    let items = member.value.elements ?? []
    switch member.key {
    case "$inQuery", "$notInQuery", "$select", "$dontSelect": subquery(member, on: key, at: position)
    case "$nearSphere", "$within", "$geoWithin", "$geoIntersects": geo(member, among: siblings, on: key, at: position)
    case "$all" where items.contains { $0["$regex"] != nil }: prefixes(items, at: member.origin)
    case "$in", "$nin", "$all": for item in items { operand(item, of: member.key, on: key) }
    case "$containedBy":
      containedBy(member, isAlone: siblings.members?.count == 1, on: key)
      for item in items { operand(item, of: member.key, on: key) }
    case "$regex": regex(member, options: siblings["$options"], on: key)
    case "$exists": if key.isRelation { operand(member.value, of: member.key, on: key) }
    case _ where member.value["$relativeTime"] != nil:
      if let type = key.type, type != .date {
        report(.rejected("$relativeTime on a field that is no Date"), at: member.origin)
      }
    case "$eq", "$ne", "$lt", "$lte", "$gt", "$gte": operand(member.value, of: member.key, on: key)
    default: break
    }
  }

  private mutating func containedBy(_ member: JSON.Member, isAlone: Bool, on key: StoredKey) {
    if key.path == .objectId { report(.rejected("$containedBy on objectId"), at: member.origin) }
    if key.isRelation { operand(member.value, of: member.key, on: key) }
    if !isAlone, behavior.has(.rewritesContainedByAsNor) {
      report(.misread("negates the operators beside $containedBy; give it its own $and branch"), at: member.origin)
    }
    let isKeyOfElements = key.isDotted && key.column == .array && key.path.keys[1].arrayIndex == nil
    if isKeyOfElements, behavior.has(.ignoresContainedByInElements) {
      report(.misread(ServerWording.ignoresContainedByInElements), at: member.origin)
    }
  }

  private mutating func regex(_ member: JSON.Member, options: JSON?, on key: StoredKey) {
    let source = member.value.string ?? ""
    let pattern = RegexPattern(source, options: options?.string.flatMap(RegexOptions.init(letters:)) ?? [])
    if let options, options.string == "", !source.isEmpty { report(.rejected("empty $options"), at: options.origin) }
    if let reason = behavior.reasonToFail(on: pattern) {
      log.report(.serverRejects, "Parse Server \(reason).", at: member.origin)
    }
    if behavior.has(.readsPatternsByVersion), pattern.settled != pattern {
      report(.misread("reads this pattern differently from one version of MongoDB to the next"), at: member.origin)
    }
    if key.type?.targetClass != nil || key.type == .file {
      report(.misread("matches a pattern with the stored form of a pointer or a file"), at: member.origin)
    }
  }

  /// Judges an `$all` with patterns in it, which the server takes only as prefixes: `{"$regex":"^\\Qab\\E"}`.
  private mutating func prefixes(_ items: [JSON], at origin: Origin) {
    let prefixes = items.compactMap(Self.prefix(in:))
    if prefixes.count < items.count, !prefixes.isEmpty || items.count == 1 {
      return report(.rejected(#"patterns in $all, unless every item is one of the form ^\Q…\E"#), at: origin)
    }
    guard behavior.has(.altersPatternsInAll) else { return }
    let alteredSigns = "()[{*+?/\\\n\r\u{2028}\u{2029}".unicodeScalars
    let hasAlteredSign = prefixes.contains { $0.unicodeScalars.contains(where: alteredSigns.contains) }
    let hasOptions = items.contains { $0["$options"] != nil }
    if prefixes.isEmpty || hasOptions || hasAlteredSign {
      report(.misread("alters or fails on such a pattern in $all, and drops its options; use $and"), at: origin)
    }
  }

  /// The `ab` of an item whose pattern is `^\Qab\E`. Nil for any other item.
  private static func prefix(in item: JSON) -> Substring? {
    let opener = #"^\Q"#
    let closer = #"\E"#
    guard let source = item["$regex"]?.string, source.hasPrefix(opener), source.hasSuffix(closer) else { return nil }
    return source.dropFirst(opener.count).dropLast(closer.count)
  }

  mutating func subquery(_ member: JSON.Member, on key: StoredKey, at outer: Position) {
    let isSelect = member.key == "$select" || member.key == "$dontSelect"
    guard let inner = isSelect ? member.value["query"] : member.value, let className = inner["className"]?.string else {
      return
    }
    if inner["limit"] != nil || inner["skip"] != nil {
      report(.misread("\(ServerWording.ignoresSubqueryPaging); run it first"), at: member.origin)
    }
    if isSelect, let selected = member.value["key"], let path = try? FieldPath(dotted: selected.string ?? "") {
      let source = storedKey(path, in: className)
      report(fault(selecting: source, where: inner["where"], for: key), at: selected.origin)
    } else if inner["where"] == nil {
      report(.rejected("\(member.key) without a where, which may be {}"), at: member.origin)
    } else if key.isDotted || key.path == .objectId {
      let remedy = "use $select with the key objectId"
      report(.misread("matches nothing with \(member.key) on \(key.path.quoted); \(remedy)"), at: member.origin)
    }
    guard let condition = inner["where"] else { return }
    let outerNearCount = nearCount
    nearCount = 0
    object(condition, at: Position(className: className, isInSubquery: true))
    nearCount = outerNearCount
  }

  /// What goes wrong with a `$select` on `key` of the values under `source`.
  private func fault(selecting source: StoredKey, where condition: JSON?, for key: StoredKey) -> ServerFault? {
    if source.isRelation { return .misread("does not select the members of a Relation") }
    if key.isRelation, source.type?.valueType != .pointer {
      return .misread("finds the members of a Relation only by Pointer; use $inQuery")
    }
    if behavior.has(.storesColumns) { return fault(selectingColumn: source, where: condition, for: key) }
    let selected = ResolvedPath(source.path, column: source.column)
    let tested = ResolvedPath(key.path, column: key.column)
    if let obstacle = behavior.obstacle(selecting: selected, for: tested) { return .misread(obstacle) }
    guard source.isDotted else { return nil }
    if source.column?.targetClass != nil {
      return source.path.keys[1] == "objectId" ? nil : .misread("does not follow a pointer to select a key")
    }
    let parent = FieldPath(source.path.keys.dropLast())
    if let condition, Self.rulesOutNull(at: parent, above: source.path, in: condition) { return nil }
    return .misread("fails if \(parent.quoted) is null in an object that it selects from")
  }

  /// Whether a condition keeps `address` from being null: by `"address":{"$ne":null}`, or by needing `address.city`.
  private static func rulesOutNull(at parent: FieldPath, above path: FieldPath, in condition: JSON) -> Bool {
    if condition[parent.description]?["$ne"]?.scalar == .null { return true }
    guard let test = condition[path.description] else { return false }
    if let value = test.scalar { return value != .null }
    return test["$exists"]?.scalar == true
  }
}
