import Wherefore

/// What `--schema` names: the answer to Parse's `GET /schemas`, or a mapping that `wherefore schema` printed.
package struct SchemaFile {
  package let catalog: SchemaCatalog
  package let layout: SQLLayout?

  package init(path: String) throws(QueryError) {
    let source = try SourceText(contentsOf: path, limit: QueryLimits().rowBytes)
    let json = try JSONReader.read(data: source, limits: QueryLimits())
    if json["classes"] == nil {
      layout = nil
      catalog = try SchemaCatalog(json: json)
    } else {
      let layout = try SQLLayout(json: json)
      self.layout = layout
      catalog = layout.catalog
    }
  }
}
