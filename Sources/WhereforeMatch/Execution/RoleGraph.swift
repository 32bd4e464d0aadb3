import WhereforeCore

/// The `_Role` objects and their Relations `users` and `roles`. A source that can look them up, such as the store,
/// conforms. Any other is read whole.
package protocol RoleGraph {
  /// The ids of the roles that have one of these names.
  func idsOfRoles(named names: Set<ExactString>) throws -> [String]

  /// Nil for a role that is gone.
  func name(ofRole id: String) throws -> String?

  /// The ids of the roles whose `users` or `roles` have a member.
  func roles(holding member: String, in join: JoinClass) throws -> [String]
}

extension JoinClass {
  package static let usersOfRole = JoinClass(key: "users", owner: "_Role")
  package static let rolesOfRole = JoinClass(key: "roles", owner: "_Role")
}

extension RoleGraph {
  package func addingRoles(to viewer: Viewer) throws -> Viewer {
    var pending = viewer.roles.isEmpty ? [] : try idsOfRoles(named: Set(viewer.roles.map { ExactString($0) }))
    if let user = viewer.userId { pending += try roles(holding: user, in: .usersOfRole) }
    var viewer = viewer
    var seen: Set<ExactString> = []
    while let role = pending.popLast() {
      guard seen.insert(ExactString(role)).inserted, let name = try name(ofRole: role) else { continue }
      viewer.roles.append(name)
      pending += try roles(holding: role, in: .rolesOfRole)
    }
    return viewer
  }
}

/// The roles of a source that cannot look them up, such as a directory of files. Each class is read once.
struct LoadedRoles: RoleGraph {
  private var names: [ExactString: String] = [:]
  private var owners: [JoinClass: [ExactString: [String]]] = [:]

  init(_ executor: Executor) throws {
    let everyRole = ResolvedQuery(className: "_Role", filter: .constant(true))
    for (id, name) in try executor.pairs("objectId", "name", in: everyRole, at: .unknown) {
      names[ExactString(id)] = name
    }
    for join in [JoinClass.usersOfRole, .rolesOfRole] where !names.isEmpty {
      let links = try executor.links(of: join, owner: nil, at: .unknown)
      owners[join] = Dictionary(grouping: links) { ExactString($0.member) }.mapValues { $0.map(\.owner) }
    }
  }

  func idsOfRoles(named wanted: Set<ExactString>) -> [String] {
    names.filter { wanted.contains(ExactString($0.value)) }.keys.inOrder().map(\.text)
  }

  func name(ofRole id: String) -> String? { names[ExactString(id)] }

  func roles(holding member: String, in join: JoinClass) -> [String] { owners[join]?[ExactString(member)] ?? [] }
}
