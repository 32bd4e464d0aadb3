/// What a query is resolved against: `Environment(catalog: catalog, viewer: .anonymous)`.
package struct Environment: Sendable {
  package let catalog: SchemaCatalog?
  /// The instant that `now()` means. Nil to read the clock.
  package let now: Timestamp?
  package let viewer: Viewer
  /// The Swift type that is being tested, if the objects are models. Otherwise it is unknown.
  let row: KnownType
  /// The policy's rules for rows, with `$viewer` bound.
  package let rules: [(className: ExactString, condition: Condition)]
  /// Checks patterns, where there is an engine to ask.
  package let regexCompiler: RegexCompiler?

  package init(
    catalog: SchemaCatalog? = nil, now: Timestamp? = nil, viewer: Viewer = .ignoringACLs,
    model: (any ModelType)? = nil, rules: [(className: ExactString, condition: Condition)] = [],
    regexCompiler: RegexCompiler? = nil
  ) {
    self.catalog = catalog
    self.now = now
    self.viewer = viewer
    self.row = if let model { .model(model) } else { .unknown }
    self.rules = rules
    self.regexCompiler = regexCompiler
  }
}
