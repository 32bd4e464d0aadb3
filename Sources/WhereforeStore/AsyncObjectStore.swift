import Dispatch
import Wherefore

/// A store's calls in forms that a task can await, without blocking its thread.
///
///     let players = try await store.async.fetch(top, as: .user("u1"))
///     try await store.async.save(players[0])
///
/// A task that is already cancelled gets a `CancellationError`. A call that has begun runs to its end.
public struct AsyncObjectStore: Sendable {
  fileprivate let store: ObjectStore

  /// Runs a typed query: `try await store.async.fetch(top, as: .user("u1"))`.
  public func fetch<Model: Decodable>(_ query: ModelQuery<Model>, label: String? = nil, as viewer: Viewer) async throws
    -> sending [Model]
  {
    try await read { try $0.fetch(query, label: label, as: viewer) }
  }

  /// Runs a query: `try await store.async.run(query, as: .user("u1"))`.
  public func run(_ query: some QueryRepresentable, label: String? = nil, as viewer: Viewer) async throws
    -> QueryResults
  {
    try await read { try $0.run(query, label: label, as: viewer) }
  }

  /// Saves a model as it is at the time of the call: `try await store.async.save(player)`.
  @discardableResult
  public nonisolated(nonsending) func save(_ model: some QueryableObject) async throws -> ObjectPointer {
    let graph = try ModelGraph(model, limits: store.pool.configuration.options.limits)
    return try await perform(on: store.writingTasks) { try $0.save(graph) }
  }

  /// Deletes a model's object: `try await store.async.delete(player)`.
  public nonisolated(nonsending) func delete(_ model: some QueryableObject) async throws {
    let pointer = try ObjectStore.pointer(to: model)
    try await transaction { try $0.delete(pointer) }
  }

  /// Makes any calls that only read: `try await store.async.read { try $0.pendingChanges() }`.
  public func read<Value>(_ body: @escaping @Sendable (ObjectStore) throws -> sending Value) async throws
    -> sending Value
  {
    try await perform(on: .global(), body)
  }

  /// Makes one transaction of any calls: `try await store.async.transaction { try $0.pin(answer, label: "top") }`.
  @discardableResult
  public func transaction<Value: Sendable>(_ body: @escaping @Sendable (ObjectStore) throws -> Value) async throws
    -> Value
  {
    try await perform(on: store.writingTasks) { try $0.transaction(body) }
  }

  private func perform<Value>(
    on queue: DispatchQueue, _ body: @escaping @Sendable (ObjectStore) throws -> sending Value
  )
    async throws -> sending Value
  {
    try Task.checkCancellation()
    return try await withCheckedThrowingContinuation { continuation in
      queue.async {
        do { continuation.resume(returning: try body(store)) } catch { continuation.resume(throwing: error) }
      }
    }
  }
}

extension ObjectStore {
  /// The forms of this store's calls that a task can await: `try await store.async.save(player)`.
  public var async: AsyncObjectStore { AsyncObjectStore(store: self) }
}
