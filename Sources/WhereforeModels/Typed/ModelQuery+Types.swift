import WhereforeCore

/// A query that has a model: `Book.all()` knows that `tags` is an array, and that `author` points to an `Author`.
package protocol TypedQuery {
  /// The types of the model's keys, and of those of every model that it leads to.
  var modelTypes: SchemaCatalog { get }
}

private let catalogs = TypeCache<SchemaCatalog>()

extension ModelQuery: TypedQuery {
  package var modelTypes: SchemaCatalog { Model.types }
}

extension QueryableObject {
  fileprivate static var types: SchemaCatalog {
    catalogs.value(for: Self.self) { SchemaCatalog(describing: Self.self) }
  }

  static func passesPointer(along path: FieldPath) -> Bool { types.steps(along: path, from: className).count > 1 }
}

extension SchemaCatalog {
  fileprivate init(describing root: any QueryableObject.Type) {
    var classes: [ExactString: [ExactString: FieldType]] = [:]
    var models = [root]
    while let model = models.popLast() {
      let className = ExactString(model.className)
      guard classes[className] == nil else { continue }
      var fields: [ExactString: FieldType] = [:]
      // A mistake in the model's keys is thrown by the query that uses them.
      for entry in (try? model.fieldTable.wellFormed()) ?? [] where Self.standardFields[entry.key] == nil {
        let type = SwiftType(entry.valueType)
        if let target = type.targetModel { models.append(target) }
        fields[entry.key] = type.fieldType
      }
      classes[className] = fields
    }
    self.init(partial: classes)
  }
}
