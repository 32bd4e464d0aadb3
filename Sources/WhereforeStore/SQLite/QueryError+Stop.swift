import Wherefore

extension QueryError {
  /// Why the SQL stopped itself on a row that it would misread. Nil for any other error.
  var stopReason: String? {
    let failures = diagnostics.filter { $0.cause == .storeFailed }.map(\.message)
    let stop = failures.first { message in message.withBytes { BoundSQL.stopMark.withBytes($0.offset) } != nil }
    // SQLite quotes the text: `JSON path error near 'Wherefore stops: a path meets a pointer'`.
    return stop?.parts(separatedBy: ":").last.map { String($0.trimmed.dropLast()) }
  }
}
