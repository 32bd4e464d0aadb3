extension Condition {
  /// The condition as Parse's `where` JSON, spelled so that Parse Server gives exactly its objects. It is for a server
  /// on MongoDB, unless `database` says otherwise.
  ///
  ///     try (Field("score") > 1000 && Field("cheatMode") == false).parseWhere()
  ///     // {"score":{"$gt":1000},"cheatMode":false}
  ///
  /// Throws, with the place of each, for clauses that the server cannot run. Under an SDK's profile it also throws for
  /// what that SDK refuses, and warns where the SDK would send something else.
  public func parseWhere(
    profile: ParseProfile = .server, database: ParseDatabase = .mongodb, options: CompileOptions = CompileOptions()
  ) throws -> String {
    let backEnd = ParseBackEnd(profile: profile, database: database)
    return try options.compile(ObjectQuery(unnamed: self), for: backEnd, as: .ignoringACLs) {
      backEnd.condition(of: $0, log: &$1)
    }
  }
}

extension ObjectQuery {
  /// The query's condition as Parse's `where` JSON. It warns if the query has more than a condition, and throws if
  /// that would drop a policy's restrictions or an exclusion.
  ///
  ///     try ObjectQuery("Player").where(Field("level") == 3).parseWhere()  // {"level":3}
  public func parseWhere(
    profile: ParseProfile = .server, database: ParseDatabase = .mongodb, options: CompileOptions = CompileOptions()
  ) throws -> String {
    let backEnd = ParseBackEnd(profile: profile, database: database)
    return try options.compile(self, for: backEnd, as: .ignoringACLs) { backEnd.condition(of: $0, log: &$1) }
  }

  /// The request that asks Parse Server for the query's objects. It is for a server on MongoDB, unless `database`
  /// says otherwise.
  ///
  ///     let request = try ObjectQuery("Player").limit(10).restRequest()
  ///
  /// The server applies ACLs and class permissions, by the session. `viewer` only gives a policy's `$viewer` its value.
  public func restRequest(
    profile: ParseProfile = .server, database: ParseDatabase = .mongodb, as viewer: Viewer = .anonymous,
    options: CompileOptions = CompileOptions()
  ) throws -> RESTRequest {
    let backEnd = ParseBackEnd(profile: profile, database: database)
    return try options.compile(self, for: backEnd, as: viewer) { backEnd.request(for: $0, log: &$1) }
  }
}
