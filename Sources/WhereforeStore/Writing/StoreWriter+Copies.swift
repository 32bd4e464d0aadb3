import Wherefore

// Copies from a server. They go under any local edit, and one that is older than the stored object changes nothing.
extension StoreWriter {
  /// A server's copy in stored form, such as `{"objectId":"p1","score":10}`. Its included objects are stored already.
  struct Copy {
    let document: Document
    let objectId: Bytes
    let extent: CopyExtent
    var included: Set<ObjectPointer> = []
    /// Where the included objects are stored.
    var targets: [Slot] = []
  }

  /// Stores a copy and gives its slot, or nil for an object that the server has deleted since.
  ///
  /// The included objects go first, so that if one is a copy of its own parent, the parent's values win.
  func receive(_ form: StoredForm, as extent: CopyExtent) throws -> Slot? {
    let targets = try form.included.compactMap { try receive(try keepingACL(of: $0), as: extent.below($0.path)) }
    let table = try table(of: form.pointer.className)
    return try StoredForm.text(of: form.object, form.pointer, limits: limits).withUnsafeBufferPointer { text in
      try form.pointer.objectId.withBytes { id in
        let included = Set(form.included.map(\.pointer))
        let copy = Copy(document: Document(text), objectId: id, extent: extent, included: included, targets: targets)
        return try receive(copy, in: table)
      }
    }
  }

  /// Brings the stored objects among these up to date, and stores no others but those that they include.
  func refresh(with form: StoredForm, as extent: CopyExtent) throws {
    guard try slot(of: form.pointer) == nil else {
      _ = try receive(form, as: extent)
      return
    }
    for included in form.included { try refresh(with: try keepingACL(of: included), as: extent.below(included.path)) }
  }

  func receive(_ copy: Copy, in table: ClassTable) throws -> Slot? {
    if table.hasLocalState, try hasLocalState(copy.objectId.text, in: table) { return try combine(copy, in: table) }
    if table.expectsNewObjects, let slot = try insert(copy, in: table) { return slot }
    guard let row = try table.find(copy.objectId, text: &storedText) else { return try insert(copy, in: table) }
    let slot = Slot(classId: table.id, row: row)
    let isDone = try storedText.withUnsafeBufferPointer { try replace(Document($0), by: copy, at: slot, in: table) }
    return isDone ? slot : try combine(copy, in: table)
  }

  private func insert(_ copy: Copy, in table: ClassTable) throws -> Slot? {
    guard let row = try table.insert(copy.document, objectId: copy.objectId) else { return nil }
    let slot = Slot(classId: table.id, row: row)
    _ = try link(slot, to: copy.targets)
    table.ages?[ExactString(copy.objectId.text)] = .undated
    return slot
  }

  /// Deals with the two common cases, which need no decoding: nothing has changed, or the copy is later and whole.
  private func replace(_ stored: Document, by copy: Copy, at slot: Slot, in table: ClassTable) throws -> Bool {
    let isSame = stored.text.equals(copy.document.text)
    let age = isSame ? .same : CopyAge(of: copy.document.updatedAt, beside: stored.updatedAt)
    guard isSame || (age == .later && copy.extent.isWholeIfLater) else { return false }
    _ = try link(slot, to: copy.targets)
    table.ages?[ExactString(copy.objectId.text)] = age
    guard !isSame else { return true }
    try table.replace(stored, with: copy.document, objectId: copy.objectId, at: slot.row)
    try unlink(slot, keeping: try QueryObject(stored: copy.document.text).pointers)
    try removeMembers(ofOwner: copy.objectId.text, in: table) {
      stored.value(of: $0) != nil && copy.document.value(of: $0) == nil
    }
    return true
  }

  /// The general case: decodes the copy, and combines it with the stored object and its edits.
  private func combine(_ copy: Copy, in table: ClassTable) throws -> Slot? {
    let pointer = ObjectPointer(className: table.name, objectId: copy.objectId.text)
    let given = try QueryObject(stored: copy.document.text)
    let known = try load(pointer)
    let age = try age(of: given, as: copy.extent, beside: known, in: table)
    table.ages?[ExactString(pointer.objectId)] = age
    guard var object = known else {
      guard age == .older else {
        return try put(StoredObject(pointer: pointer, server: given, visible: given), holding: copy.targets)
      }
      for target in copy.targets { try suspect("VALUES (?, ?)", target.bindings) }
      return nil
    }
    // What was read from this store and pinned again has the edits in it, which the server does not.
    let isReadBack = object.server != nil && given == object.visible
    guard age != .older, !isReadBack else { return try put(object, holding: copy.targets) }
    let before = object.server ?? [:]
    let after = try refresh(of: table.name, age: age, included: copy.included).apply(given, as: copy.extent, to: before)
    object.rebase(on: after)
    let isAhead = age == .later && after.updatedAt != before.updatedAt && !copy.extent.isWholeIfLater
    if isAhead { try markOutdated(pointer, upTo: before.updatedAt) }
    try removeMembers(ofOwner: pointer.objectId, in: table) { before[$0.text] != nil && after[$0.text] == nil }
    return try put(object, holding: copy.targets)
  }

  func refresh(of className: String, age: CopyAge, included: Set<ObjectPointer>) -> Refresh {
    let protected = Access.protectedKeys(of: className, in: directory.catalog)
    return Refresh(age: age, included: included, protectedKeys: protected, isStored: isStored)
  }

  /// Says that the stored object has a change that came after this date, and that no whole copy has come since.
  func markOutdated(_ pointer: ObjectPointer, upTo updatedAt: String?) throws {
    guard let updatedAt else { return }
    let table = try table(of: pointer.className)
    let sql = "INSERT OR REPLACE INTO outdated VALUES (?, ?, ?)"
    try connection.execute(sql, .integer(table.id), .text(pointer.objectId), .text(updatedAt))
    table.hasLocalState = true
  }

  /// How old a copy is, also going by the table `outdated`.
  ///
  /// Once the server has taken an edit, the copies that it gave before are older, even if it told no new date. And if
  /// the stored date came with a response or a projection, the other keys are older than a copy of that date.
  private func age(of copy: QueryObject, as extent: CopyExtent, beside known: StoredObject?, in table: ClassTable)
    throws -> CopyAge
  {
    var age = CopyAge(of: copy.updatedAt, beside: (known?.server ?? known?.visible)?.updatedAt)
    let place: [SQLBinding] = [.integer(table.id), .text(copy.objectId ?? "")]
    let sql = "SELECT updatedAt FROM outdated WHERE (class, objectId) = (?, ?)"
    let outdatedUpTo = try connection.rows(sql, place) { $0.text(0) }.first
    switch CopyAge(of: copy.updatedAt, beside: outdatedUpTo) {
    case .undated: return age
    case .older, .same: return .older
    case .later: break
    }
    if age == .same, extent.isExact { age = .later }
    if (age == .later && extent.isWholeIfLater) || known == nil {
      try connection.execute("DELETE FROM outdated WHERE (class, objectId) = (?, ?)", place)
    }
    return age
  }

  private func hasLocalState(_ objectId: String, in table: ClassTable) throws -> Bool {
    let sql = """
      SELECT 1 FROM edits WHERE (class, objectId) = (?1, ?2) \
      UNION ALL SELECT 1 FROM outdated WHERE (class, objectId) = (?1, ?2)
      """
    return try connection.integer(sql, .integer(table.id), .text(objectId)) != nil
  }

  /// An included copy, with the stored ACL if it has no date. It may be from long ago, and must not undo a stricter
  /// ACL.
  private func keepingACL(of form: StoredForm) throws -> StoredForm {
    guard form.object.updatedAt == nil, form.object["ACL"] != nil, let stored = try load(form.pointer)?.server,
      stored.updatedAt != nil, let acl = stored["ACL"]
    else { return form }
    var form = form
    form.object["ACL"] = acl
    return form
  }
}
