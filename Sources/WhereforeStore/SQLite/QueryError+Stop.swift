import Wherefore

extension QueryError {
  /// Why the SQL stopped itself on a row that it would misread. Nil for any other error.
  var stopReason: String? {
    let stop = diagnostics.first { $0.cause == .storeFailed && $0.message.hasBytes(of: BoundSQL.stopMark) }?.message
    // SQLite quotes the text: `JSON path error near 'Wherefore stops: a path meets a pointer'`.
    return stop?.parts(separatedBy: ":").last.map { String($0.trimmed.dropLast()) }
  }
}
