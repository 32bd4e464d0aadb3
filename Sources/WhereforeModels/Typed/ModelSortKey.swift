import WhereforeCore

/// A key to sort one model's query by.
///
///     Player.all().order(by: .descending(\.score), .ascending(\.best.health))
///
/// A path may lead through nested types, optionals and pointers. With `options`, strings are folded before they sort.
public struct ModelSortKey<Model: QueryableFields>: Hashable, Sendable {
  /// The key without its model's type: `ObjectQuery("Player").order(by: key.untyped)`.
  public let untyped: SortKey

  /// Least first, with nil before every value: `.ascending(\.team.name, options: .caseInsensitive)`.
  public static func ascending<Value>(
    _ property: (ModelField<Model>) -> ModelField<Value>?, options: TextOptions = []
  ) -> Self { Self(untyped: Model.ascending(options: options) { ModelField<Value>(property($0).untyped) }) }

  /// Greatest first, with nil after every value: `.descending(\.score)`.
  public static func descending<Value>(
    _ property: (ModelField<Model>) -> ModelField<Value>?, options: TextOptions = []
  ) -> Self { Self(untyped: Model.descending(options: options) { ModelField<Value>(property($0).untyped) }) }

  // The root is generic so that `\.score` cannot infer it, and takes the forms above, which can pass an optional.

  /// Least first, by a key path that names its root: `.ascending(\Player.name)`.
  public static func ascending<Root: QueryableFields>(
    _ keyPath: KeyPath<Root, some QueryValueConvertible>, options: TextOptions = []
  ) -> Self where Root.QueryRoot == Model.QueryRoot {
    Self(untyped: SortKey(keyPath, of: Model.self, isDescending: false, options: options))
  }

  /// Greatest first, by a key path that names its root: `.descending(\Player.score)`.
  public static func descending<Root: QueryableFields>(
    _ keyPath: KeyPath<Root, some QueryValueConvertible>, options: TextOptions = []
  ) -> Self where Root.QueryRoot == Model.QueryRoot {
    Self(untyped: SortKey(keyPath, of: Model.self, isDescending: true, options: options))
  }

  /// Least first, by a stored key or a path of them: `.ascending("team.name", options: .caseInsensitive)`.
  public static func ascending(_ key: String, options: TextOptions = []) -> Self {
    Self(untyped: .ascending(key, options: options))
  }

  /// Greatest first, by a stored key that the model need not have: `.descending("createdAt")`.
  public static func descending(_ key: String, options: TextOptions = []) -> Self {
    Self(untyped: .descending(key, options: options))
  }
}

/// A `SortKey`, where a typed query takes one. Nothing else should conform.
///
///     Player.all().order(by: SortKey.descending(column))
///
/// Swift looks up no `.descending(…)` on a generic parameter, so a key path of another model cannot come in this way.
public protocol UntypedSortKey {
  /// The sort key itself: `key.untyped == key`.
  var untyped: SortKey { get }
}

extension SortKey: UntypedSortKey {
  /// This sort key: `key.untyped == key`.
  public var untyped: SortKey { self }
}
