import WhereforeCore

/// The sub-queries of a command, each of which runs once.
///
/// The pipeline starts with one document, its carrier. A `$lookup` for each sub-query puts the set of its values on
/// that document, inner ones first, and a last `$lookup` runs the query itself with those sets as variables.
struct SubqueryList {
  /// The form in which a set holds its values.
  enum Form: Hashable {
    /// As a top-level key of a class stores them, so that an index on it can be searched.
    case stored(ExactString, className: String)
    /// As they are inside an Array or an Object.
    case nested
    /// As their ``ExpressionWriter/identity(of:)``.
    case identities
  }

  struct Key: Hashable {
    let subquery: Subquery
    let form: Form
  }

  /// The stages that make the carrier out of nothing. If it were a stored document, whether a sub-query runs, and can
  /// fail, would tell of documents that the viewer may not read.
  static var carrier: [MongoValue] {
    // No id can be a regular expression, and the index says so at once. Since this asks every shard, the rest runs on
    // the router. A plain false would go to one shard, and all the results would take a detour through that.
    let nothing: MongoValue = ["_id": ["$type": "regex"]]
    return [["$match": nothing], ["$facet": ["carrier": [["$limit": 1]]]]]
  }

  /// The stages that put the sets on the carrier.
  var stages: [MongoValue] = []
  var names: [Key: String] = [:]
  /// The sets that the pipeline which is being written has read, once for each time.
  var reads: [String] = []
}
