- id: wherefore-check
  name: wherefore check
  description: Finds predicates and queries that would crash or give the wrong objects.
  entry: wherefore check
  language: system
  files: (\.(swift|m|mm|h|predicate)|\.xcdatamodel/contents)$
  require_serial: true
