/// A path such as `team.town`, with what is known of it before any object is read.
@usableFromInline package struct ResolvedPath: Hashable, Sendable {
  /// The level of the loop whose element the path starts from: 0 for `$i.qty` in one SUBQUERY. Nil for the object.
  package var element: Int?
  @usableFromInline package var path: FieldPath
  /// The type of the first key as it is stored, for a path from the object.
  @usableFromInline package var column: FieldType?
  /// How many of the first keys are read from an object whose class is declared, by a schema or a model.
  var declaredKeys = 0
  /// The position of a key that is only tried before it is read as an ``Accessor``.
  var tentativeKey: Int?
  /// Whether nil values at the end are left out, as they are from a count: an order with no `lines` adds none.
  package var skipsNil = false
}

// The initializers go through the memberwise one. Any other would build the value aside, and then copy it.
extension ResolvedPath {
  package init(_ path: FieldPath, column: FieldType?) {
    self.init(element: nil, path: path, column: column, declaredKeys: min(1, path.keys.count))
  }

  package init(_ path: FieldPath = FieldPath(), element: Int) { self.init(element: element, path: path) }

  /// A path from an object of a class.
  package init(_ path: FieldPath, in className: String, catalog: SchemaCatalog?) {
    self.init(path, column: path.keys.first.flatMap { catalog.storedType(of: $0, in: className) })
    if let lastDeclared = catalog?.steps(along: path, from: className).last {
      declaredKeys = lastDeclared.position + 1
    }
  }

  package static let objectId = ResolvedPath(.objectId, column: .string)

  @inlinable package var keys: [ExactString] { path.keys }

  /// The type of the value at the whole path, if the schema gives it.
  @inlinable package var type: FieldType? { keys.count == 1 ? column : nil }

  package var isRelation: Bool { column?.isRelation == true }

  /// Whether this is a key of the row that nothing describes, so that only its value shows its type.
  package var isUntypedKey: Bool { element == nil && column == nil && keys.count == 1 }

  /// Whether the first key may be a Relation of which only the pointers are read: `members`, `members.objectId`.
  package var mayEndAtRelation: Bool {
    element == nil && column == nil && !keys.isEmpty && keys.dropFirst().first?.leavesPointer != true
  }

  /// Whether this is the element at a level, and no key of it.
  package func isElement(_ level: Int) -> Bool { element == level && keys.isEmpty }

  package func appending(_ more: FieldPath) -> ResolvedPath {
    var longer = self
    longer.path = path + more
    return longer
  }

  /// The keys, each with how it is read by a field test or, with no test, by a computation.
  package func pathKeys(for test: ValueTest? = nil) -> [PathKey] {
    keys.enumerated().map { position, name in
      var key = PathKey(name)
      key.use.isDeclared = position < declaredKeys
      key.use.isTentative = position == tentativeKey
      if let test {
        let following = keys[(position + 1)...]
        key.use.needsOnlyPresence = following.isEmpty && test.asksOnlyForPresence
        if test.namesValues {
          // The join rows hold the ids too, so `members.objectId == 'p1'` needs no member either.
          if following.allSatisfy({ $0 == "objectId" }) { key.use.relation = .namedMembers }
        } else if following.isEmpty {
          key.use.relation = .field
        }
      }
      return key
    }
  }
}
