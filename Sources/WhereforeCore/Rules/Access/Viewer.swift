/// Who is looking, and so which objects' ACLs let them through: `Viewer.user("u1", roles: ["admin"])`.
///
/// An object with no ACL is public. Otherwise it needs `read` for `*`, for the user's id or for one of their roles.
/// With a catalog, its class permissions apply too.
public struct Viewer: Hashable, Sendable {
  package let ignoresACLs: Bool
  package let userId: String?
  package var roles: [String]

  package init(ignoresACLs: Bool, userId: String?, roles: [String]) {
    self.ignoresACLs = ignoresACLs
    self.userId = userId
    self.roles = roles
  }

  /// Sees every object, like Parse's master key, even one whose ACL is `{}`.
  public static let ignoringACLs = Viewer(ignoresACLs: true, userId: nil, roles: [])

  /// Sees only public objects: those with no ACL, or with `{"*":{"read":true}}`.
  public static let anonymous = Viewer(ignoresACLs: false, userId: nil, roles: [])

  /// A user who holds the named roles: `.user("u1", roles: ["admin"])`.
  /// Where there is `_Role` data to read, the roles that it gives are added.
  public static func user(_ objectId: String, roles: [String] = []) -> Viewer {
    Viewer(ignoresACLs: false, userId: objectId, roles: roles)
  }

  package var isAuthenticated: Bool { userId != nil || !roles.isEmpty }

  /// The ACL entries that apply, such as `["*", "u1", "role:admin"]`. Nil if ACLs are ignored.
  package var readers: [ExactString]? {
    guard !ignoresACLs else { return nil }
    // An id that is spelled as a role or another audience would otherwise be taken for it.
    let isAudience = ["role:", "userField:"].contains { userId?.utf8.starts(with: $0.utf8) == true }
    var readers: [ExactString] = ["*"]
    if let userId, !isAudience { readers.append(ExactString(userId)) }
    for role in roles { readers.append(ExactString("role:" + role)) }
    return readers.uniqued()
  }
}
