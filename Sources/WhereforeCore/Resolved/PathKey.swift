/// One key of a path, such as `town` in `team.town`, and how it is to be read.
package struct PathKey {
  /// What the key gives if it holds a Relation. `members.@count` and `members == nil` read it in different ways.
  package enum RelationReading {
    /// The members that the viewer may read, in the order of their ids: for `members.@count`.
    case members
    /// The same, or missing if there are none: for a field test such as `members == nil`.
    case field
    /// The members that the join rows name, readable or not, or missing if they name none.
    /// This is how Parse Server answers `members == pointer('Player', 'p1')`.
    case namedMembers
  }

  /// How a key is read. In `team.town` with a schema, both keys are declared and neither is tentative.
  package struct Use {
    /// Whether a schema or a model declares the class of the object that holds the key.
    package var isDeclared = false
    /// Whether the key is only tried before it is read as an ``Accessor``, as `count` is in `friends.count`.
    /// Pointers that cannot be followed then simply lack the key.
    package var isTentative = false
    /// Whether all that is asked is if the key has a value, as in `deleted == nil`.
    package var needsOnlyPresence = false
    package var relation = RelationReading.members
  }

  package let name: ExactString
  package var use = Use()

  package init(_ name: ExactString) { self.name = name }
}
