import Wherefore

/// What `--schema` names: the answer to Parse's `GET /schemas`, an export of its `_SCHEMA` collection, a mapping
/// that `wherefore schema` printed, or a Core Data model.
package struct SchemaFile {
  package let catalog: SchemaCatalog
  package private(set) var layout: SQLLayout?
  private(set) var models: DataModels?

  package init(path: String, unpacker: InputFile.Unpacker? = nil) throws(QueryError) {
    if DataModel.isOne(path) {
      let models = DataModels([try DataModel(path: path)])
      self.models = models
      catalog = models.catalog
      return
    }
    let source = try SourceText(contentsOf: path, limit: QueryLimits().rowBytes, unpacker: unpacker)
    let values = try JSONReader.read(values: source, limits: QueryLimits())
    let documents = values.flatMap(\.items)
    if documents.first.map(SchemaCatalog.isStored) == true {
      catalog = try SchemaCatalog(storedClasses: documents)
      return
    }
    guard let json = values.only else {
      throw QueryError(.invalidSchema, "A schema is one JSON value, or an export of _SCHEMA.", at: values[1].origin)
    }
    guard json["classes"] != nil else {
      catalog = try SchemaCatalog(json: json)
      return
    }
    let layout = try SQLLayout(json: json)
    self.layout = layout
    catalog = layout.catalog
  }
}
