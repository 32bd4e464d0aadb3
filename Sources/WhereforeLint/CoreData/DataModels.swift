import Wherefore

/// The entities of some Core Data models, as one schema. Entities with the same name pool their keys.
struct DataModels: Sendable {
  /// The type for a value of any kind, such as a transformable one. An Array may hold anything, and have any keys.
  static let anything = FieldType.array

  let catalog: SchemaCatalog
  private let entitiesByClass: [String: String]

  init(_ models: [DataModel]) {
    var fields: [String: [String: FieldType]] = [:]
    var classes: [String: String] = [:]
    for model in models {
      for (name, own) in Self.fields(of: model.entities) {
        fields[name, default: ["objectID": Self.anything, "entity": Self.anything]].merge(
          own, uniquingKeysWith: Self.either)
      }
      for entity in model.entities { classes[entity.className ?? entity.name] = entity.name }
    }
    catalog = SchemaCatalog(entities: fields)
    entitiesByClass = classes
  }

  /// The name of an entity in the catalog. One that is close to such a name counts, so that it is reported.
  func className(of entity: EntityName) -> String? {
    switch entity {
    case .type(let type): return entitiesByClass[type]
    case .entity(let name):
      let isKnown = !catalog.lacks(name) || Spelling.nearest(to: name, among: catalog.classNames) != nil
      return isKnown ? name : nil
    }
  }

  /// The keys that a fetch of each entity may name: its own, its ancestors' and its descendants'.
  private static func fields(of entities: [DataModel.Entity]) -> [String: [String: FieldType]] {
    let byName = Dictionary(entities.map { ($0.name, $0) }) { first, _ in first }
    var fields = byName.mapValues(\.fields)
    for entity in entities {
      // A damaged model may have a circle of parents.
      let ancestors = sequence(first: entity) { $0.parent.flatMap { byName[$0] } }.dropFirst().prefix(32)
      for ancestor in ancestors {
        fields[entity.name]?.merge(ancestor.fields, uniquingKeysWith: either)
        fields[ancestor.name]?.merge(entity.fields, uniquingKeysWith: either)
      }
    }
    return fields
  }

  private static func either(_ first: FieldType, _ second: FieldType) -> FieldType {
    first == second ? first : anything
  }
}
