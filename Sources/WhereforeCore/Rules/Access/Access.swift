/// What one viewer may read under one policy: ACLs, the schema's class permissions and the policy's rules for rows.
///
/// It is given as conditions, which every back end runs like any other: for an anonymous viewer, the visibility of a
/// class is "the ACL lets `*` read". A query that may read everything has no `Access`.
package final class Access: Sendable {
  package typealias Operation = ClassPermissions.Operation

  /// A key that the viewer may not test, and sees only in the objects that pass `isShown`: a user's `email`.
  package struct ProtectedKey {
    package let name: ExactString
    package let isShown: ResolvedCondition
  }

  /// The classes that Parse Server opens only to the master key, whatever their permissions say.
  private static let serverClasses: Set<ExactString> = [
    "_JobStatus", "_PushStatus", "_Hooks", "_GlobalConfig", "_JobSchedule", "_Idempotency",
  ]

  private let viewer: Viewer
  /// The ACL entries that apply, or nil if ACLs are ignored.
  package let readers: [ExactString]?
  private let permissions: [ExactString: ClassPermissions]
  private let catalog: SchemaCatalog?
  private let rules: [ExactString: ResolvedCondition]
  /// Whether a policy has checked the query. Its paths may then follow only the pointers that the policy could see.
  package let isRestricted: Bool
  /// The access with which row rules and permissions are themselves run: all that the viewer's ACLs allow.
  package let forRules: Access?

  /// What the viewer's ACLs allow, with no class permissions or row rules.
  convenience init?(aclsOf viewer: Viewer) {
    self.init(viewer, catalog: nil, rules: [:], isRestricted: false, forRules: nil)
  }

  init?(
    _ viewer: Viewer, catalog: SchemaCatalog?, rules: [ExactString: ResolvedCondition], isRestricted: Bool,
    forRules: Access?
  ) {
    guard Self.isNeeded(for: viewer, isRestricted: isRestricted) else { return nil }
    self.viewer = viewer
    self.readers = viewer.readers
    self.permissions = viewer.ignoresACLs ? [:] : catalog?.permissions ?? [:]
    self.catalog = catalog
    self.rules = rules
    self.isRestricted = isRestricted
    self.forRules = forRules
  }

  /// Whether anything may be kept from the viewer.
  static func isNeeded(for viewer: Viewer, isRestricted: Bool) -> Bool { isRestricted || !viewer.ignoresACLs }

  /// Whether a class has rules for a viewer by its name alone, with or without a schema.
  package static func guards(_ className: String) -> Bool {
    ["_User", "_Session", "_Installation"].contains(className) || serverClasses.contains(ExactString(className))
  }

  package var appliesACLs: Bool { readers != nil }

  /// The condition that the readable objects of a class pass. It is to be run with ``forRules``.
  package func visibility(of className: String, for operation: Operation = .find) -> ResolvedCondition {
    let acl = ResolvedOperand.path(ResolvedPath(FieldPath(["ACL"]), column: .object))
    let isGranted = readers.map { ResolvedCondition.value(acl, .grantsRead($0), .unknown) } ?? .constant(true)
    return .all(of: [isGranted, beyondACL(of: className, for: operation)])
  }

  /// What a readable object passes besides its ACL.
  package func beyondACL(of className: String, for operation: Operation = .find) -> ResolvedCondition {
    let permitted = permission(of: className, for: operation) ?? .constant(false)
    return .all(of: [permitted, rule(of: className)])
  }

  /// What the policy's rules ask of a class's objects. Unlike the permissions, it does not turn on the viewer's roles.
  package func rule(of className: String) -> ResolvedCondition { rules[ExactString(className)] ?? .constant(true) }

  /// The error for a class that is closed to the viewer.
  package func refusal(of className: String, for operation: Operation = .find, at origin: Origin) -> QueryError? {
    if className.isEmpty, limitsAnyClass {
      return QueryError(.classNeeded, "The schema's class permissions need the name of the class.", at: origin)
    }
    guard permission(of: className, for: operation) == nil else { return nil }
    let message =
      "The class permissions of \(className.quoted) do not let this viewer \(operation.rawValue) its objects."
    return QueryError(.permissionDenied, message, at: origin)
  }

  /// The error for a query on a class that the schema lacks. A slip in its name would switch its permissions off.
  func refusal(ofUnlisted className: String) -> QueryError? {
    guard !className.isEmpty, catalog?.fields(of: className) == nil, limitsAnyClass else { return nil }
    return QueryError(.unknownClass, "The schema has no class \(className.quoted), so its permissions are not known.")
  }

  /// The error for a key that the viewer may not test.
  package func refusal(of key: ExactString, in className: String, at origin: Origin) -> QueryError? {
    guard protectedKeys(of: className).contains(where: { $0.name == key }) else { return nil }
    let message = "This viewer may not query \(key.text.quoted) in the class \(className.quoted)."
    return QueryError(.permissionDenied, message, at: origin)
  }

  /// The error for a path that reads a key through a pointer, if the viewer may not.
  package func refusal(following key: PathKey, into className: String, at origin: Origin) -> QueryError? {
    if isRestricted, !key.use.isDeclared {
      let message = "A path may go through a pointer here only where the schema declares one."
      return QueryError(.permissionDenied, message, at: origin)
    }
    return refusal(of: className, at: origin) ?? refusal(of: key.name, in: className, at: origin)
  }

  /// The keys of a class that are hidden from the viewer.
  /// As on Parse Server, a key is hidden only if every audience that the viewer is in hides it.
  package func protectedKeys(of className: String) -> [ProtectedKey] {
    guard appliesACLs else { return [] }
    let listed = permissions[ExactString(className)]?.protectedFields ?? []
    guard !listed.isEmpty || className == "_User" else { return [] }
    let audiences = (readers ?? []) + (viewer.isAuthenticated ? ["authenticated"] : [])
    let lists = listed.filter { audiences.contains($0.audience) }
    var hidden = lists.first?.keys.filter { key in lists.allSatisfy { $0.keys.contains(key) } } ?? []
    var secrets: [ExactString] = []
    var isOwnUser = ResolvedCondition.constant(false)
    if className == "_User" {
      // The server adds `email` to the list for `*`, and its schema does not show that.
      if lists.allSatisfy({ $0.audience == "*" || $0.keys.contains("email") }) { hidden.append("email") }
      secrets = ["authData", "sessionToken", "password"]
      if let id = viewer.userId { isOwnUser = .field(.objectId, .equal(to: .string(id)), .hidden) }
    }
    return (hidden + secrets).uniqued().map { key in
      if secrets.contains(key) { return ProtectedKey(name: key, isShown: isOwnUser) }
      let userFields = Self.userFields(showing: key, among: listed)
      return ProtectedKey(name: key, isShown: .any(of: [isOwnUser, pointsToUser(userFields, in: className)]))
    }
  }

  /// The pointer keys whose user is shown a key: `owner`, if the list for `userField:owner` does not hide it.
  private static func userFields(showing key: ExactString, among lists: [(audience: ExactString, keys: [ExactString])])
    -> [ExactString]
  {
    var fields: [ExactString] = []
    for list in lists where !list.keys.contains(key) {
      let parts = list.audience.text.parts(separatedBy: ":")
      if parts.count == 2, parts[0] == "userField" { fields.append(ExactString(parts[1])) }
    }
    return fields
  }

  /// The keys of a class that some viewer is not shown.
  package static func protectedKeys(of className: String, in catalog: SchemaCatalog?) -> Set<ExactString> {
    let anyone = Access(.anonymous, catalog: catalog, rules: [:], isRestricted: false, forRules: nil)
    let listed = catalog?.permissions[ExactString(className)]?.protectedFields.flatMap(\.keys) ?? []
    return Set(listed).union(anyone?.protectedKeys(of: className).map(\.name) ?? [])
  }

  /// The condition that the class's own permissions put on its objects. Nil if they refuse the viewer outright.
  private func permission(of className: String, for operation: Operation) -> ResolvedCondition? {
    if appliesACLs, Self.serverClasses.contains(ExactString(className)) { return nil }
    // A device may get its own installation by id, but nobody may list the push tokens.
    if appliesACLs, className == "_Installation", operation != .get { return nil }
    let listed = listedPermission(of: className, for: operation)
    guard className == "_Session", appliesACLs else { return listed }
    // Whatever the schema says, Parse Server shows a session only to its own user.
    guard let listed, viewer.userId != nil else { return nil }
    return .all(of: [listed, pointsToUser(["user"], in: className)])
  }

  private func listedPermission(of className: String, for operation: Operation) -> ResolvedCondition? {
    guard let permissions = permissions[ExactString(className)], let grants = permissions.grants(for: operation),
      let readers
    else { return .constant(true) }
    let isGranted = readers.contains { $0 != "requiresAuthentication" && grants[$0.text] == true }
    if isGranted { return .constant(true) }
    let needsUser = grants["requiresAuthentication"] == true
    if needsUser, !viewer.isAuthenticated { return nil }
    let fields = permissions.pointerFields(for: operation)
    guard fields.isEmpty else { return pointsToUser(fields, in: className) }
    return needsUser ? .constant(true) : nil
  }

  /// The condition that one of the keys points to the viewer.
  private func pointsToUser(_ keys: [ExactString], in className: String) -> ResolvedCondition {
    guard let id = viewer.userId else { return .constant(false) }
    let isUser = ValueTest.equal(to: .pointer(ObjectPointer(className: "_User", objectId: id)))
    return .any(
      of: keys.map { .field(ResolvedPath(FieldPath([$0]), in: className, catalog: catalog), isUser, .hidden) })
  }

  /// Whether the schema's permissions keep anything at all from this viewer.
  private var limitsAnyClass: Bool { permissions.keys.contains { isLimited($0.text) } }

  private func isLimited(_ className: String) -> Bool {
    !protectedKeys(of: className).isEmpty
      || Operation.allCases.contains { permission(of: className, for: $0) != .constant(true) }
  }
}

extension Access: Hashable {
  package static func == (left: Access, right: Access) -> Bool { left === right }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
