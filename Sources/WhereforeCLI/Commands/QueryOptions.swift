import Wherefore

extension Option {
  static let from = Option("from", "predicate|where|rest", "How the query is written; worked out from it when absent.")
  static let queryFile = Option("query-file", "FILE", "Read the query from a file, or - for standard input.")
  static let argument = Option(
    "arg", "TEXT", repeats: true, takesAnyText: true, "The next format argument, as a string.")
  static let jsonArgument = Option("argjson", "JSON", repeats: true, "The next format argument, in Parse's REST JSON.")
  static let variable = Option("var", "NAME=JSON", repeats: true, "The value of $NAME.")
  static let className = Option("class", "NAME", "The class that is queried.")
  static let schema = Option(
    "schema", "FILE", "The classes: from Parse's GET /schemas or _SCHEMA, wherefore schema, or Core Data.")
  static let order = Option("order", "KEYS", "Sort keys, such as -score,name or, to ignore case and accents, name[cd].")
  static let limit = Option("limit", "N", "Give at most N results.")
  static let skip = Option("skip", "N", "Leave out the first N results.")
  static let keys = Option("keys", "KEYS", "Return only these keys, besides objectId, createdAt, updatedAt and ACL.")
  static let excludeKeys = Option("exclude-keys", "KEYS", "Leave these keys out.")
  static let include = Option("include", "PATHS", "Replace the pointers at these paths by their objects.")
  static let user = Option("user", "ID", "Apply ACLs for this user.")
  static let role = Option("role", "NAME", repeats: true, "Apply ACLs for a holder of this role.")
  static let anonymous = Option("anonymous", "Apply ACLs for someone who is not logged in.")
  static let profile = Option(
    "profile", "server|ios-sdk|las", "Whose rules apply when the target is Parse; server by default.")
  static let policy = Option(
    "policy", "FILE", "Allow only the classes, keys and operators that an access policy lists.")
  static let now = Option("now", "DATE", "The instant that now() and $relativeTime stand for.")

  /// The options that state a query, which every command that takes one accepts.
  static let query = [
    from, queryFile, argument, jsonArgument, variable, className, schema, order, limit, skip, keys, excludeKeys,
    include, user, role, anonymous, profile, policy, now,
  ]
}

extension Invocation {
  /// The options that `--now` and `--strict` give, with the catalog of `--schema`.
  func compileOptions(catalog: SchemaCatalog?, reportingTo console: Console) throws -> CompileOptions {
    let now = try self[.now].map { text in
      guard let instant = Timestamp(iso8601: text) else {
        throw UsageError("--now needs a date. \(ValueFault.date.message)")
      }
      return instant
    }
    return CompileOptions(catalog: catalog, now: now, isStrict: has(.strict)) { console.report([$0]) }
  }

  func profile() throws(UsageError) -> ParseProfile? {
    try choice(.profile, of: ParseProfile.self)
  }

  func accessPolicy(over catalog: SchemaCatalog?) throws -> AccessPolicy? {
    guard let path = self[.policy] else { return nil }
    guard let catalog else { throw UsageError("--policy needs --schema, to know where each pointer leads.") }
    return try AccessPolicy(source: try SourceText(contentsOf: path, limit: QueryLimits().rowBytes), catalog: catalog)
  }

  /// Whose ACLs apply: nobody's, unless `--user`, `--role` or `--anonymous` is given.
  func viewer() throws(UsageError) -> Viewer {
    guard has(.user) || has(.role) else { return has(.anonymous) ? .anonymous : .ignoringACLs }
    guard !has(.anonymous) else { throw UsageError("--anonymous does not go with --user or --role.") }
    return Viewer(ignoresACLs: false, userId: self[.user], roles: all(.role))
  }

  /// The values of `--arg`, `--argjson` and `--var`, in the order given.
  func formatArguments(for query: QueryText) throws -> FormatArguments {
    var arguments = FormatArguments()
    for (name, text) in options {
      if name == Option.argument.name {
        arguments.positional.append(text)
      } else if name == Option.jsonArgument.name {
        arguments.positional.append(try Self.value(text, of: "--argjson"))
      } else if name == Option.variable.name {
        let variable = try Self.variable(text)
        arguments.variables[variable.name] = variable.value
      }
    }
    let hasArguments = !arguments.positional.isEmpty || !arguments.variables.isEmpty
    guard query.language == .predicate || !hasArguments else {
      throw UsageError("--arg, --argjson and --var fill a format string, and this query is not one.")
    }
    return arguments
  }

  /// Applies the options that override a request's own class and parameters.
  func shape(_ query: ObjectQuery) throws -> ObjectQuery {
    let parameters: [(Option, String)] = [
      (.order, "order"), (.limit, "limit"), (.skip, "skip"), (.keys, "keys"), (.excludeKeys, "excludeKeys"),
      (.include, "include"),
    ]
    // A bad number is a usage error, so these two are checked here first.
    _ = try count(.limit)
    _ = try count(.skip)
    var query = query
    query.className = self[.className] ?? query.className
    for (option, parameter) in parameters {
      guard let text = self[option] else { continue }
      query = try query.setting(parameter, to: .string(text))
    }
    return query
  }

  /// Reads `least=1000` or `$least=1000`.
  private static func variable(_ text: String) throws -> (name: String, value: QueryValue) {
    let parts = text.parts(separatedBy: "=")
    guard parts.count > 1, !parts[0].isEmpty else {
      throw UsageError("--var needs a name and a value, such as least=1000.")
    }
    let name = String(parts[0].unicodeScalars.trimmingPrefix(["$"]))
    let json = parts.dropFirst().joined(separator: "=")
    return (name, try value(json, of: "--var"))
  }

  /// Reads an option's JSON. An error names the option.
  private static func value(_ json: String, of option: String) throws(QueryError) -> QueryValue {
    do { return try JSONReader.read(query: SourceText(json), limits: QueryLimits()).value() } catch {
      guard let found = error.diagnostics.first, found.kind != .limit else { throw error }
      let fault =
        found.cause == .invalidValue ? "is not valid" : "is not valid JSON, where a string needs double quotes"
      var diagnostic = QueryDiagnostic(.unsuitableArgument, "The value of \(option) \(fault). \(found.message)")
      diagnostic.excerpt = found.excerpt
      throw QueryError([diagnostic])
    }
  }
}
