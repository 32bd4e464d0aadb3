import Wherefore

/// The settings of a `.wherefore.json`. Its paths start from the directory that it is in.
///
///     {"schema": "schema.json", "targets": ["parse"], "exclude": ["Vendor"], "severity": {"unknown-key": "error"}}
struct Configuration: Sendable {
  static let fileName = ".wherefore.json"

  /// Rules for the queries in some files or calls: `{"paths":["Sync"],"profile":"ios-sdk"}`. An absent list matches
  /// all.
  private struct Override: Sendable {
    var paths: [PathPattern]?
    var callNames: [String]?
    var rules = CheckRules()
  }

  private var directory: [String] = []
  private var excluded: [PathPattern] = []
  private var queryFiles: [PathPattern] = []
  private var overrides: [Override] = []
  private(set) var calls = FormatCall.foundation

  init() {}

  init(contentsOf path: String) throws(QueryError) {
    directory = FileSystem.components(of: path).dropLast()
    let source = try SourceText(contentsOf: path, limit: QueryLimits().textBytes)
    let json = try JSONReader.read(query: source, limits: QueryLimits())
    var base = CheckRules()
    for setting in try json.settings(among: Self.ruleNames + ["$schema", "calls", "exclude", "queries", "overrides"]) {
      switch setting.key {
      case "$schema": break
      case "calls": calls += try setting.value.items.map(Self.call)
      case "exclude": excluded = try Self.patterns(setting.value)
      case "queries": queryFiles = try Self.patterns(setting.value)
      case "overrides": for entry in setting.value.items { overrides.append(try override(entry)) }
      default: try apply(setting, to: &base)
      }
    }
    overrides.insert(Override(rules: base), at: 0)
  }

  /// The configuration that was given, else the nearest in or above a directory, else the default.
  init(given: Configuration?, orNearest directory: [String]) throws(QueryError) {
    let paths = (0...directory.count).reversed().lazy.map {
      "/" + (directory.prefix($0) + [Self.fileName]).joined(separator: "/")
    }
    if given == nil, let path = paths.first(where: FileSystem.isFile) {
      try self.init(contentsOf: FileSystem.shortened(path))
    } else {
      self = given ?? Configuration()
    }
  }

  func excludes(_ path: [String]) -> Bool { matches(excluded, path) }

  /// Whether a JSON file is said to be a query, whatever it looks like.
  func listsAsQuery(_ path: [String]) -> Bool { matches(queryFiles, path) }

  /// The rules for a query in a file and in these calls. Later overrides win.
  func rules(for path: [String], callNames: [String] = []) -> CheckRules {
    var rules = CheckRules()
    for override in overrides {
      if let paths = override.paths, !matches(paths, path) { continue }
      if let names = override.callNames, !names.contains(where: callNames.contains) { continue }
      rules = rules.overridden(by: override.rules)
    }
    return rules
  }

  private func matches(_ patterns: [PathPattern], _ path: [String]) -> Bool {
    guard !path.isEmpty, path.starts(with: directory) else { return false }
    let relativePath = path.dropFirst(directory.count)
    return patterns.contains { $0.matches(relativePath) }
  }

  private static let ruleNames = ["schema", "class", "targets", "profile", "database", "layout", "severity"]

  private func override(_ json: JSON) throws(QueryError) -> Override {
    var override = Override()
    for setting in try json.settings(among: Self.ruleNames + ["paths", "calls"]) {
      switch setting.key {
      case "paths": override.paths = try Self.patterns(setting.value)
      case "calls": override.callNames = try setting.value.items.map(Self.call).map(\.name)
      default: try apply(setting, to: &override.rules)
      }
    }
    return override
  }

  /// Reads one of the settings in `ruleNames`.
  private func apply(_ setting: JSON.Member, to rules: inout CheckRules) throws(QueryError) {
    let value = setting.value
    switch setting.key {
    case "schema":
      let path = try value.text()
      let file = path.hasPrefix("/") ? path : FileSystem.shortened("/" + (directory + [path]).joined(separator: "/"))
      rules.use(try SchemaFile(path: file))
    case "class": rules.className = try value.text()
    case "targets":
      rules.targets = try value.items.map { name throws(QueryError) in try name.choice(of: TargetName.self) }
    case "profile": rules.profile = try value.choice(of: ParseProfile.self)
    case "database": rules.database = try value.choice(of: ParseDatabase.self)
    case "layout":
      rules.use(try value.items.map { name throws(QueryError) in try name.choice(of: LayoutName.self) })
    default:
      for entry in try value.settings(among: DiagnosticCode.allCases.map(\.rawValue)) {
        let level = try entry.value.choice(among: ["error", "warning", "note", "off"])
        if let code = DiagnosticCode(rawValue: entry.key) {
          // "off" is no severity, and is kept as an entry whose value is nil.
          rules.severities[code] = .some(QueryDiagnostic.Severity(rawValue: level))
        }
      }
    }
  }

  private static func patterns(_ json: JSON) throws(QueryError) -> [PathPattern] {
    try json.items.map { pattern throws(QueryError) in PathPattern(try pattern.text()) }
  }

  private static func call(_ json: JSON) throws(QueryError) -> FormatCall {
    guard let call = FormatCall(try json.text()) else {
      throw json.expected("the name of a call, such as filter, fetch(format:) or objectsWhere:")
    }
    return call
  }
}
