import WhereforeCore

/// What some entries of the index are filed by, such as "the value of `level`, and the first two bytes of `name`".
///
/// An object is looked up once under each signature of its class, however many subscriptions share that.
struct Signature: Hashable {
  let className: ExactString
  /// None for the subscriptions that every object must be tried on.
  let facets: [Facet]
  let side: Side?
}
