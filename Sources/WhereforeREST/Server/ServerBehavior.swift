import WhereforeCore

/// What one kind of Parse Server does with a request, where that is not what the request says.
///
/// The writer asks it which spellings to avoid, and the audits ask it which to report, so each rule is written once.
/// What depends on the database is a flag in ``ServerQuirks``. What every server does is a method with no flag.
///
///     ServerBehavior.mongoDB.has(.comparesKeyOrder)              // true
///     ServerBehavior.mongoDB.roundsNumber(in: 9007199254740993)  // true
package struct ServerBehavior: Sendable {
  /// Parse Server on MongoDB.
  package static let mongoDB = ServerBehavior(quirks: [
    .comparesKeyOrder, .storesPointersAsText, .storesPointsAsPairs, .missesNestedConvertedValues,
    .missesTypedOperandsOnDottedKeys, .rewritesContainedByAsNor, .ignoresContainedByInElements, .limitsPatternSize,
    .readsPatternsByVersion, .altersPatternsInAll, .usesFlatGeoIndex, .needsNearAlone, .needsRadiusToCountNear,
    .failsToOrderByTwoArrays, .renamesSomeKeys,
  ])

  /// Parse Server on PostgreSQL.
  package static let postgres = ServerBehavior(quirks: [
    .storesColumns, .estimatesCountsWildly, .failsToExcludeKeysOfUsers, .listsMembersOfHiddenOwner,
  ])

  /// The most levels of `$or`, `$and` and `$nor` to send. The server's time doubles with each.
  static let deepestNesting = 18

  private let quirks: ServerQuirks

  /// Whether this server has a quirk. It is one bit test, so the writer may ask for every constraint.
  func has(_ quirk: ServerQuirks) -> Bool { quirks.contains(quirk) }
}

/// The faults that Parse Server has on one database and not on another, such as `comparesKeyOrder` on MongoDB.
struct ServerQuirks: OptionSet, Sendable {
  let rawValue: UInt32

  // MARK: Values

  /// Two objects are equal only if their keys are in the same order.
  ///
  /// `{"items":{"qty":1,"sku":"a"}}` misses an element that was saved as `{"sku":"a","qty":1}`.
  static let comparesKeyOrder = Self(rawValue: 1 << 0)

  /// A Pointer field is stored as the text `Class$id`, which strings and patterns are compared with.
  ///
  /// `{"team":"t01"}` finds nothing, and `{"team":"Team$t01"}` finds the pointer.
  static let storesPointersAsText = Self(rawValue: 1 << 1)

  /// A GeoPoint field is stored as the array `[longitude, latitude]`.
  ///
  /// `{"home.latitude":59.9}` finds nothing, because the latitude is under `home.1`.
  static let storesPointsAsPairs = Self(rawValue: 1 << 2)

  /// A date, bytes or a file inside an array or object operand is not converted to its stored form.
  ///
  /// `{"days":{"$eq":[{"__type":"Date","iso":"2024-06-01T00:00:00.000Z"}]}}` finds nothing.
  static let missesNestedConvertedValues = Self(rawValue: 1 << 3)

  /// Under an operator on a dotted key, a pointer, point, polygon or file is converted as if for a top-level field.
  ///
  /// `{"reviews.user":{"$in":[{"__type":"Pointer","className":"_User","objectId":"u1"}]}}` finds nothing.
  static let missesTypedOperandsOnDottedKeys = Self(rawValue: 1 << 4)

  // MARK: $containedBy

  /// `$containedBy` is rewritten to a `$nor`, which replaces the object's own and takes in the key's other operators.
  ///
  /// `{"$nor":[{"level":1}],"tags":{"$containedBy":["a"]}}` loses the test on `level`.
  static let rewritesContainedByAsNor = Self(rawValue: 1 << 5)

  /// `$containedBy` on a key of an array's elements is always true.
  ///
  /// `{"reviews.stars":{"$containedBy":[5]}}` matches every object.
  static let ignoresContainedByInElements = Self(rawValue: 1 << 6)

  // MARK: Patterns

  /// A pattern of more than 16,384 bytes fails the request.
  ///
  /// `{"name":{"$regex":"aaa…"}}` with 20,000 letters gets HTTP 500.
  static let limitsPatternSize = Self(rawValue: 1 << 7)

  /// Some patterns change their meaning with the version of PCRE2 in the database.
  ///
  /// `{"name":{"$regex":"a{,2}"}}` has a quantifier for PCRE2 10.47, and plain text for 10.42.
  static let readsPatternsByVersion = Self(rawValue: 1 << 8)

  /// A pattern in `$all` goes through JavaScript, which changes some signs and drops the options.
  ///
  /// `{"tags":{"$all":[{"$regex":"^\\Qa/b\\E"}]}}` misses the tag `a/b`.
  static let altersPatternsInAll = Self(rawValue: 1 << 9)

  // MARK: Geo

  /// The index of a GeoPoint field is a flat map, on which a circle ends at the antimeridian and at the poles.
  ///
  /// `{"home":{"$geoWithin":{"$centerSphere":[[179,0],0.1]}}}` can miss a point at longitude -179.
  static let usesFlatGeoIndex = Self(rawValue: 1 << 10)

  /// `$nearSphere` fails the request under `$nor`, in a branch of `$or`, twice, or beside another operator.
  ///
  /// `{"$or":[{"home":{"$nearSphere":…}},{"level":1}]}` gets HTTP 500.
  static let needsNearAlone = Self(rawValue: 1 << 11)

  /// A count with `$nearSphere` fails the request unless `$maxDistance` gives a radius.
  ///
  /// `where={"home":{"$nearSphere":…}}&count=1` gets HTTP 500.
  static let needsRadiusToCountNear = Self(rawValue: 1 << 12)

  // MARK: Order

  /// The request fails if one object holds arrays under two keys of the order.
  ///
  /// `order=tags,nums` gets HTTP 500.
  static let failsToOrderByTwoArrays = Self(rawValue: 1 << 13)

  // MARK: Keys and counts

  /// Some keys are taken for the server's own in any class, and are looked for under another name.
  ///
  /// `{"timesUsed":3}` misses a saved 3.
  static let renamesSomeKeys = Self(rawValue: 1 << 14)

  /// With the master key and no condition, a count is the planner's guess.
  ///
  /// `count=1&limit=0` gives 0 for 40 new objects.
  static let estimatesCountsWildly = Self(rawValue: 1 << 15)

  /// A projection that names the password of a `_User` fails, and `excludeKeys` names every key but those it lists.
  ///
  /// `/users?excludeKeys=email` gets HTTP 500.
  static let failsToExcludeKeysOfUsers = Self(rawValue: 1 << 16)

  /// `$relatedTo` gives the members of an owner that the caller may not read, and no other spelling does better.
  ///
  /// Parse Server 8.6.80 mends this. The answers for MongoDB follow that version, and those for PostgreSQL follow 7.4.
  static let listsMembersOfHiddenOwner = Self(rawValue: 1 << 17)

  // MARK: Columns

  /// Each key is a typed SQL column, so a test on null is neither true nor false, and what an operator means depends
  /// on the column's type. The writers in `Writing/Columns/` and ``ColumnTest`` hold the many rules that follow.
  ///
  /// `{"$nor":[{"score":{"$gt":5}}]}` loses the objects that have no score.
  static let storesColumns = Self(rawValue: 1 << 18)
}
