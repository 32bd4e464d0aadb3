/// A key or a token, which `print`, `dump` and a debugger's summary all show as `<secret>`.
struct Secret: Sendable, CustomStringConvertible, CustomReflectable {
  let text: String

  init(_ text: String) { self.text = text }

  var description: String { "<secret>" }
  var customMirror: Mirror { Mirror(self, children: [:]) }
}

/// Who a client is to its server: `.session(Secret("r:abc"))`.
enum Credentials: Sendable {
  case anonymous
  case session(Secret)
  case master(Secret)

  private static let sessionHeader = "X-Parse-Session-Token"

  var isMaster: Bool { if case .master = self { true } else { false } }
  var isSession: Bool { if case .session = self { true } else { false } }

  var secret: Secret? {
    switch self {
    case .anonymous: nil
    case .session(let secret), .master(let secret): secret
    }
  }

  /// What tells this caller from every other.
  var identity: [String] { [isMaster ? "master" : "session"] + (secret.map { [$0.text] } ?? []) }

  var headers: [String: Secret] {
    switch self {
    case .anonymous: [:]
    case .session(let token): [Self.sessionHeader: token]
    // The server takes a caller with a wrong master key for an anonymous one, and silently shows it fewer objects. It
    // looks at a token only in that case, so one that is no session's turns the slip into an error.
    case .master(let key): ["X-Parse-Master-Key": key, Self.sessionHeader: Secret("none")]
    }
  }
}
