/// Whether a fetch goes to the server, to the cache or to both. These are `PFQuery`'s policies.
///
///     let players = try await client.fetch(top, cachePolicy: .networkElseCache)
///
/// The sixth, ``TwoAnswers/cacheThenNetwork``, gives two answers and so has a type of its own.
public enum CachePolicy: Sendable, CaseIterable {
  /// Asks the server, and neither reads nor writes the cache. This is the default: `client.fetch(top)`.
  case ignoreCache
  /// Gives the cached answer, and throws code 120 if there is none: `cachePolicy: .cacheOnly`.
  case cacheOnly
  /// Asks the server, and caches its answer: `cachePolicy: .networkOnly`.
  case networkOnly
  /// Gives the cached answer, and asks the server only if there is none: `cachePolicy: .cacheElseNetwork`.
  case cacheElseNetwork
  /// Asks the server, and gives the cached answer if it is out of reach: `cachePolicy: .networkElseCache`.
  /// If the server refuses, as it does a session that has ended, that error is thrown.
  case networkElseCache

  /// The policy under which `fetch` gives an async sequence.
  ///
  ///     for try await players in client.fetch(top, cachePolicy: .cacheThenNetwork) { show(players) }
  public enum TwoAnswers: Sendable {
    /// Gives the cached answer if there is one, and then the server's: `cachePolicy: .cacheThenNetwork`.
    case cacheThenNetwork
  }
}
