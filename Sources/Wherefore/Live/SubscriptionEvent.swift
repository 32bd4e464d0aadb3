/// What a change to an object means for one subscription.
///
///     try index.events(old: ["score": 5], new: ["score": 1337], className: "Player")  // 7 has the kind .enter
public struct SubscriptionEvent<ID: Hashable>: Hashable {
  /// The events of Parse's LiveQuery, under the names that its protocol has: `Kind.enter.rawValue` is `"enter"`.
  public enum Kind: String, Sendable, CaseIterable {
    /// A new object matches: one with a score of 1337, under `score > 1000`.
    case create
    /// The object matches now, and did not before: its score went from 5 to 1337.
    case enter
    /// The object matched before, and still does: its score went from 1337 to 2000.
    case update
    /// The object no longer matches: its score fell to 5, or its ACL now hides it from the viewer.
    case leave
    /// An object that matched is gone: one with a score of 1337 was deleted.
    case delete
  }

  /// The id that the subscription was inserted with, such as 7.
  public let id: ID

  /// What happened, as the subscription sees it: `.enter`.
  public let kind: Kind

  /// Creates an event, as a test may: `SubscriptionEvent(id: 7, kind: .enter)`.
  public init(id: ID, kind: Kind) {
    self.id = id
    self.kind = kind
  }
}

extension SubscriptionEvent: Sendable where ID: Sendable {}
