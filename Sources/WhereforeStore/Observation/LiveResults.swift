import Observation

/// The latest results of an observed query, for a SwiftUI view to show.
///
///     @State private var top = LiveResults<Player>()
///
///     var body: some View {
///       List(top.results, id: \.objectId) { Text($0.name) }
///         .task { await top.follow(store.observe(query, as: .user("u1"))) }
///     }
@MainActor @Observable
public final class LiveResults<Item> {
  /// The results, which are empty until the first arrive: `top.results.first?.name`.
  public private(set) var results: [Item] = []

  /// The number of matches whatever the skip and limit, if the query asks for it with `withCount()`.
  public private(set) var count: Int?

  /// Whether the first results are still to come, which tells "none yet" from "none": `if top.isLoading { … }`.
  public private(set) var isLoading = true

  /// What ended the observation, if it failed: `if let error = top.error { … }`. The results are then empty.
  public private(set) var error: (any Error)?

  /// How many times `follow` was called. Only the latest call sets anything.
  @ObservationIgnored private var calls = 0

  /// Creates an empty list that follows nothing yet: `LiveResults<Player>()`.
  public nonisolated init() {}

  /// Keeps the results current until the task is cancelled, or until this is called with another query.
  ///
  ///     .task(id: name) { await found.follow(store.observe(Player.where { $0.name == name }, as: .user("u1"))) }
  ///
  /// The results of the query before stay until the first of this one arrive.
  public func follow(_ updates: ResultUpdates<Item>) async {
    calls += 1
    let call = calls
    isLoading = true
    error = nil
    do {
      for try await update in updates {
        guard call == calls else { return }
        show(update.results, count: update.count)
      }
    } catch {
      guard call == calls else { return }
      // The viewer may have lost the right to see them.
      show([], count: nil)
      self.error = error
    }
  }

  private func show(_ results: [Item], count: Int?) {
    self.results = results
    self.count = count
    isLoading = false
  }
}
