import Wherefore

extension ObjectStore {
  /// Stores objects and adds them to the end of a label, where one that is there already keeps its place.
  ///
  /// An included object (`"__type":"Object"`) is stored in its own class and leaves a pointer behind. It stays for as
  /// long as the object that included it points to it. An object with no `objectId` is given a local one.
  ///
  /// - Returns: A pointer to each object.
  @discardableResult
  public func pin(_ objects: [QueryObject], className: String, label: String? = nil, mode: WriteMode = .merge) throws
    -> [ObjectPointer]
  {
    try pool.write { try $0.pin(objects, className: className, label: label, mode: mode) }
  }

  /// Stores one object, on the terms of ``pin(_:className:label:mode:)->[ObjectPointer]``, and gives a pointer to it.
  @discardableResult
  public func pin(_ object: QueryObject, className: String, label: String? = nil, mode: WriteMode = .merge) throws
    -> ObjectPointer
  {
    try pin([object], className: className, label: label, mode: mode)[0]
  }

  /// Makes these objects, in this order, all that a label holds. This is how a query's results are cached.
  @discardableResult
  public func replaceContents(
    ofLabel label: String, with objects: [QueryObject], className: String, mode: WriteMode = .merge
  ) throws -> [ObjectPointer] {
    try pool.write { writer in
      try writer.empty(label, removingIt: false)
      return try writer.pin(objects, className: className, label: label, mode: mode)
    }
  }

  /// Writes a newer copy of a stored object, and changes no label. Throws if the object is not stored.
  public func update(_ object: QueryObject, className: String, mode: WriteMode = .merge) throws {
    try pool.write { try $0.update(object, className: className, mode: mode) }
  }

  /// Takes objects out of a label, or out of those pinned with none. An object that nothing else holds is removed.
  public func unpin(_ pointers: [ObjectPointer], label: String? = nil) throws {
    try pool.write { _ = try $0.unpin(pointers, label: label) }
  }

  /// Takes one object out of a label, or out of those pinned with none.
  public func unpin(_ pointer: ObjectPointer, label: String? = nil) throws { try unpin([pointer], label: label) }

  /// Removes a label, or with nil the pins that have none, and every object that nothing else holds.
  public func unpinAll(label: String?) throws { try pool.write { _ = try $0.empty(label, removingIt: true) } }

  /// Gives an object that has a local id the id that the server chose, in its own row and in every pointer to it.
  ///
  /// If an object with that id is stored already, the two are merged.
  public func replaceLocalId(of pointer: ObjectPointer, with objectId: String) throws {
    try pool.write { try $0.replaceId(of: pointer, with: objectId) }
  }

  /// Sets the ids of the members of an object's Relation. It does not keep the members themselves in the store.
  public func setMembers(_ objectIds: [String], ofRelation key: String, in owner: ObjectPointer) throws {
    try pool.write { try $0.setMembers(objectIds, key: key, of: owner) }
  }
}
