import WhereforeCore

/// How objects are kept in MongoDB.
///
///     try query.mongoCommand(layout: .parse(collectionPrefix: "app_"), as: .user("u1"), options: options)
///
/// Where no layout is given, it is ``parse(collectionPrefix:)`` if there is a Parse schema, and otherwise
/// ``plain(id:)``.
public struct MongoLayout: Hashable, Sendable {
  enum Form: Hashable, Sendable {
    case parse(collectionPrefix: String)
    case plain(id: String)
  }

  let form: Form

  /// Parse Server's storage form, where `team` is `"_p_team": "Team$t01"`: `.parse()`. It needs the schema.
  ///
  /// - Parameter collectionPrefix: What the server puts before the name of each class.
  public static func parse(collectionPrefix: String = "") -> MongoLayout {
    MongoLayout(form: .parse(collectionPrefix: collectionPrefix))
  }

  /// Ordinary collections, where a class is a collection and a key is a field: `.plain(id: "_id")`.
  ///
  /// - Parameter id: The field that `objectId` stands for, by which cursors settle ties. It holds only strings, or
  ///   only ObjectIds.
  public static func plain(id: String = "objectId") -> MongoLayout { MongoLayout(form: .plain(id: id)) }
}
