import Wherefore
import WhereforeLint

/// A query as the command line states it, with what it is to be compiled against.
///
///     "score > %@" --argjson 1000 --class Player --limit 10 --schema schema.json --user u01
struct QueryInput {
  let text: QueryText
  var query: ObjectQuery
  let viewer: Viewer
  let profile: ParseProfile
  /// The tables that `--schema` describes, if it is a mapping.
  let layout: SQLLayout?
  var options: CompileOptions

  init(_ text: QueryText, _ invocation: Invocation, _ console: Console) throws {
    try self.init(text, schema: try invocation.schemaFile(), likelyClass: nil, invocation, console)
  }

  init(_ text: QueryText, schema: SchemaFile?, likelyClass: String?, _ invocation: Invocation, _ console: Console)
    throws
  {
    self.text = text
    viewer = try invocation.viewer()
    profile = try invocation.profile() ?? .server
    layout = schema?.layout
    options = try invocation.compileOptions(catalog: schema?.catalog, reportingTo: console)
    options.readsPlainJSON = true
    console.report(text.doubts)
    let arguments = try invocation.formatArguments(for: text)
    var query = try invocation.shape(try Self.read(text, arguments: arguments))
    if query.className.isEmpty { query.className = options.catalog?.defaultClass(likely: likelyClass) ?? "" }
    let policy = try invocation.accessPolicy(over: options.catalog)
    self.query = try policy.map(query.restricted) ?? query
  }

  /// Reads the query of a command that has no other operand, from standard input if it is not given.
  init(soleOperandOf command: String, _ invocation: Invocation, _ console: Console) throws {
    var operands = invocation.operands[...]
    let text = try QueryText(invocation, operands: &operands, orStandardInput: true)
    guard operands.isEmpty else { throw UsageError("\(command) takes one query; put quotes around the whole of it.") }
    try self.init(text, invocation, console)
  }

  private static func read(_ text: QueryText, arguments: FormatArguments) throws -> ObjectQuery {
    switch text.language {
    case .predicate:
      ObjectQuery(unnamed: try Condition(reading: text.source, arguments: arguments, limits: QueryLimits()))
    case .where: ObjectQuery(unnamed: try Condition(parseWhere: text.source, limits: QueryLimits()))
    case .rest: try RequestText(text.source, limits: QueryLimits()).query(limits: QueryLimits())
    }
  }
}

extension SchemaCatalog {
  /// The class of a query that names none: the likely one if the schema has it, or else the schema's only one.
  func defaultClass(likely: String?) -> String? { classNames.first { $0 == likely } ?? classNames.only }
}
