/// The ACL of a row that was dumped from Parse's MongoDB database, as in `{"_id":"a","_rperm":["u1"]}`.
///
/// Unless ``ParseStorage`` has read it, such a row has no `ACL` key and would pass for public. It is refused wherever
/// a viewer could be shown it.
package enum DumpedACL {
  package static let key: ExactString = "_rperm"

  package static var fault: QueryError {
    let message = "A row keeps its ACL in _rperm, as Parse's database does; export the objects through the REST API."
    return QueryError([QueryDiagnostic(.notRESTJSON, message, severity: .error)])
  }
}
