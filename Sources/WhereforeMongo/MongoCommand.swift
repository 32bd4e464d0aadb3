import WhereforeCore

/// A `find` or an `aggregate` for MongoDB, and the way to read what it returns.
///
///     let command = try query.mongoCommand(as: .user("u1"), options: CompileOptions(catalog: schema))
///     command.json  // {"find":"Player","filter":{"_rperm":{"$in":[null,"*","u1"]},"score":{"$gt":1000}}}
///     let players = try documents.map(command.object(from:))
public struct MongoCommand: Sendable, CustomStringConvertible {
  /// The command, for a driver that takes BSON: `command.document["pipeline"]` is nil for a `find`.
  public let document: MongoValue
  let reader: DocumentReader

  /// The command in Extended JSON, on one line: `{"find":"Player","filter":{}}`.
  public var json: String { document.json }

  /// The same text as ``json``, as `print(command)` shows it.
  public var description: String { json }

  /// The object that REST would give for a returned document: `try command.object(from: ["_id": "p1"]).objectId`.
  public func object(from document: MongoValue) throws -> QueryObject { try reader.object(from: document) }

  /// The same for a document in Extended JSON, relaxed or canonical: `try command.object(fromJSON: #"{"_id":"p1"}"#)`.
  public func object(fromJSON text: String) throws -> QueryObject { try reader.object(fromJSON: text) }
}
