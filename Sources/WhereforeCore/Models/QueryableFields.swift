/// A struct or final class whose properties queries can test, such as one that is stored inside an object.
///
///     struct Stats: Codable, QueryableFields {
///       var health: Int
///       static let queryFields: FieldMap<Stats> = [\.health: "hp"]
///     }
///
/// A property that is nil counts as a missing key, which is how `Codable` writes it.
public protocol QueryableFields: QueryValueConvertible, SendableMetatype where NonOptional == Self {
  /// The key under which each property is stored.
  static var queryFields: FieldMap<Self> { get }
}

/// A struct or final class that stands for the objects of a Parse class.
///
///     struct Player: Codable, QueryableObject {
///       var objectId: String?
///       var score: Int
///       var team: Team?
///
///       static let className = "Player"
///       static let queryFields: FieldMap<Player> = [\.objectId: "objectId", \.score: "score", \.team: "team"]
///     }
///
/// As a constant, or as a property of another model, it is the pointer to its `objectId`.
public protocol QueryableObject: QueryableFields {
  /// The class's name on the server.
  static var className: String { get }
}

extension QueryableFields {
  /// The mapped properties as an object or, for a ``QueryableObject``, the pointer to it.
  ///
  /// A value that cannot be read, for a mistake in a map or too much depth, gives NaN, which every query refuses.
  public var queryValue: QueryValue { (try? NativeReaders.value(of: self) { try $0.type(Self.self) }) ?? .double(.nan) }
}

extension QueryObject {
  /// The mapped properties of a model, as Parse would store them.
  ///
  /// Throws for a mistake in a ``FieldMap``, a number that is not finite, and a pointer to a model with no `objectId`.
  public init<Model: QueryableFields>(_ model: Model) throws {
    let value = try NativeReaders.value(of: model) { try $0.fields(of: Model.self) }
    guard !value.holds(where: \.isUnsavedPointer) else {
      throw QueryError(.invalidValue, "An object that has no objectId yet cannot be pointed to; save or pin it first.")
    }
    self = value.object ?? [:]
  }
}

extension QueryValue {
  /// Whether this stands for a model that has no `objectId` yet.
  package var isUnsavedPointer: Bool { pointer?.objectId == "" }
}
