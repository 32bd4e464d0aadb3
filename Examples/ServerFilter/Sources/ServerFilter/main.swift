// A server's filter: `where` JSON from a stranger is checked against a policy, and run as SQL for a viewer.

import Wherefore

let schema = SchemaCatalog(["Note": ["title": .string, "stars": .number, "editorsRemark": .string]])
let policy = AccessPolicy(
  keys: ["Note": ["title", "stars"]], catalog: schema, operators: [.equality, .range], maximumLimit: 20)
let database = try Database(
  setUp: """
    CREATE TABLE Note (objectId TEXT PRIMARY KEY, doc TEXT);
    INSERT INTO Note VALUES
      ('n1', '{"objectId":"n1","title":"Public","stars":5,"editorsRemark":"weak"}'),
      ('n2', '{"objectId":"n2","title":"Private","stars":4,"ACL":{"u1":{"read":true}}}'),
      ('n3', '{"objectId":"n3","title":"Dull","stars":1}');
    """)

@MainActor func notes(where json: String, for viewer: Viewer) throws -> [QueryObject] {
  var limits = QueryLimits()
  (limits.textBytes, limits.nesting) = (4096, 8)
  let query = try ObjectQuery("Note").where(try Condition(parseWhere: json, limits: limits)).restricted(by: policy)

  // The plan's last step drops the keys that the policy hides.
  let plan = try query.plan(for: .sql(.sqlite, layout: .document()), options: CompileOptions(catalog: schema))
  let sql = try plan.pushed.sql(.sqlite, layout: .document(), as: viewer, options: plan.options)
  return try plan.finish(try database.documents(sql).map { try QueryObject(json: $0) }).objects
}

let requests: [(String, Viewer)] = [
  (#"{"stars":{"$gte":4}}"#, .anonymous), (#"{"stars":{"$gte":4}}"#, .user("u1")),
  (#"{"title":"x' OR 1=1 --"}"#, .anonymous),
  (#"{"editorsRemark":"weak"}"#, .anonymous), (#"{"title":{"$regex":"(a+)+$"}}"#, .anonymous),
]
for (json, viewer) in requests {
  do { print(200, try notes(where: json, for: viewer)) } catch let error as QueryError {
    print(400, error.diagnostics.map(\.code).joined(separator: ", "))
  }
}
