extension ObjectQuery {
  /// All that is wrong with the query, or worth knowing about it, before it runs on a target.
  ///
  ///     let found = query.diagnostics(for: .parseServer, options: CompileOptions(catalog: schema))
  ///     // warning: The class 'Player' has no key 'scor'. Did you mean 'score'? [unknown-key]
  ///
  /// The target can run the query if none of them is an error. The options' `onDiagnostic` is not called.
  public func diagnostics(for target: QueryTarget, options: CompileOptions = CompileOptions()) -> [QueryDiagnostic] {
    let options = options.completed(by: target.backEnd, for: self)
    var log = DiagnosticLog()
    let resolved = options.resolve(self, log: &log)
    if !log.hasErrors {
      options.review(self, resolved: resolved, log: &log)
      target.backEnd.judge(options.compilation(of: self, resolved: resolved), log: &log)
    }
    do { return try log.finish(strict: options.isStrict) } catch { return error.diagnostics }
  }
}

extension Condition {
  /// All that is wrong with the condition, or worth knowing about it, before it runs on a target.
  ///
  ///     try Condition(format: "wins > losses").diagnostics(for: .parseServer)  // one error
  ///
  /// To check it against a catalog, name its class with ``ObjectQuery/diagnostics(for:options:)``.
  public func diagnostics(for target: QueryTarget, options: CompileOptions = CompileOptions()) -> [QueryDiagnostic] {
    ObjectQuery(unnamed: self).diagnostics(for: target, options: options)
  }
}
