extension Condition {
  /// The condition as a MongoDB filter for a plain collection, to put in a `find` or a `$match` of your own.
  ///
  ///     try Condition(format: "age > 30 AND name != 'Kim'").mongoFilter().json
  ///     // {"age":{"$gt":30},"name":{"$ne":"Kim"}}
  ///
  /// For a Parse database, name the class with ``ObjectQuery/mongoFilter(layout:as:options:)``.
  public func mongoFilter(options: CompileOptions = CompileOptions()) throws -> MongoValue {
    try ObjectQuery(unnamed: self).mongoFilter(as: .ignoringACLs, options: options)
  }
}

extension ObjectQuery {
  /// The MongoDB command that gives the query's objects, in its order and page.
  ///
  ///     try ObjectQuery("Player").where(Condition(format: "score > 1000")).mongoCommand(as: .anonymous, options: options)
  ///     // {"find":"Player","filter":{"_rperm":{"$in":[null,"*"]},"score":{"$gt":1000}}}
  ///
  /// The documents hold only the keys that the query asks for and the viewer may see, and never Parse Server's secrets.
  /// The viewer holds only the roles that it names. Throws, with the place of each, for clauses that MongoDB cannot run
  /// exactly.
  public func mongoCommand(layout: MongoLayout? = nil, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> MongoCommand
  {
    let backEnd = MongoBackEnd(layout: layout)
    return try options.compile(self, for: backEnd, as: viewer, backEnd.objects)
  }

  /// The MongoDB command that counts the matches, whatever the skip and limit.
  ///
  ///     try query.mongoCount(as: .user("u1"), options: options)
  ///
  /// It gives one document such as `{"count":3}`, or none if nothing matches.
  public func mongoCount(layout: MongoLayout? = nil, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> MongoValue
  {
    let backEnd = MongoBackEnd(layout: layout)
    return try options.compile(countAlone, for: backEnd, as: viewer, backEnd.count)
  }

  /// The query's condition and the viewer's rights as a MongoDB filter, for a command of your own.
  ///
  ///     try query.mongoFilter(as: .anonymous, options: options)
  ///
  /// A filter hides no keys, so your command must leave out the secrets of `_User` and `_Session`. It throws for a
  /// condition that reads other documents, and on the terms of
  /// ``sqlExpression(_:layout:alias:firstPlaceholder:as:options:)`` for a query that has more than a condition.
  public func mongoFilter(layout: MongoLayout? = nil, as viewer: Viewer, options: CompileOptions = CompileOptions())
    throws -> MongoValue
  {
    let backEnd = MongoBackEnd(layout: layout)
    return try options.compile(self, for: backEnd, as: viewer, backEnd.filter)
  }
}
