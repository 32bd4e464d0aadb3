/// What the server does with a spelling in place of what it says: `{"tags":[]}` is misread as `{"tags":{}}`.
enum ServerFault {
  /// The request fails. The text follows "Parse Server rejects", as in "an empty $or".
  case rejected(String)
  /// The request gets a wrong answer. The text follows "Parse Server", as in "flattens a GeoPoint inside a list".
  case misread(String)
  /// The answer depends on the order in which an object's keys were saved, as for `{"meta.size":{"w":1,"h":2}}`.
  case keyOrder

  /// A wrong answer that only a server on PostgreSQL gives. The text follows "Parse Server on PostgreSQL".
  static func misreadByPostgres(_ how: String) -> ServerFault { .misread("on PostgreSQL " + how) }
}

/// The words that the writer and the audits share. Each follows "Parse Server" in a message.
enum ServerWording {
  static let comparesKeyOrder = "finds an object only if its keys were stored in this order"
  static let ignoresContainedByInElements = "ignores $containedBy on the keys of an array's elements"
  static let ignoresSubqueryPaging = "ignores the order, skip and limit of a sub-query"
  /// This one follows "Parse Server's".
  static let flatGeoIndex = "flat geo index can lose points past the antimeridian or a pole"

  static func storesSpecially(_ quotedKey: String) -> String {
    "stores \(quotedKey) in a form of its own, and may not find it"
  }
}
