import WhereforeCore

// The sub-queries and relations that the server answers wrongly.
extension ServerBehavior {
  /// Whether an operator adds to its key's one list of values, so that two give their union and not their overlap.
  ///
  /// `{"team":{"$in":[a],"$inQuery":…}}` finds the team `a` even if the sub-query does not.
  func addsToOneList(_ name: String?) -> Bool { name == "$in" || name == "$inQuery" || name == "$select" }

  /// Whether the server pages the members of a `$relatedTo` before it filters them, as it does for `order=createdAt`.
  func pagesRelationFirst(whenOrderedBy path: FieldPath) -> Bool { path.keys.only == "createdAt" }

  /// Why a `$select` of one key goes wrong on another, or nil if it does not: the key `createdAt` matches nothing.
  func obstacle(selecting selected: ResolvedPath, for path: ResolvedPath) -> String? {
    if selected.keys[0].isTimestampKey { return "selects \(selected.path.quoted) as a string, which equals no date" }
    if selected.column == .array, selected.keys.count > 1 { return "does not select from the elements of an array" }
    if selected.type == .array, path == .objectId { return "does not open selected arrays for objectId" }
    if selected.type == .array, path.column != .array, path.type == nil || path.type == .string {
      return "would take a File in a selected Array for its name"
    }
    if selected.type?.valueType == .pointer, path.keys.count > 1, missesOnDottedKey(.pointer) {
      return "cannot find selected pointers under a nested key"
    }
    if Self.isCompound(selected.type) || Self.isCompound(path.type) {
      return "cannot compare selected points, polygons, objects or files"
    }
    return nil
  }

  private static func isCompound(_ type: FieldType?) -> Bool {
    type == .geoPoint || type == .polygon || type == .object || type == .file
  }
}
