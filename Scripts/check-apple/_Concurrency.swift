// The little of Swift's concurrency library that Wherefore uses.
// swift-format-ignore-file
import Builtin

public struct UnownedSerialExecutor {
  var executor: Builtin.Executor
}

public protocol Actor: AnyObject, Sendable {
  var unownedExecutor: UnownedSerialExecutor { get }
}

public protocol GlobalActor {
  associatedtype ActorType: Actor
  static var shared: ActorType { get }
  static var sharedUnownedExecutor: UnownedSerialExecutor { get }
}

@globalActor public final actor MainActor: GlobalActor {
  public static let shared = MainActor()
  public static var sharedUnownedExecutor: UnownedSerialExecutor { fatalError() }
  public nonisolated var unownedExecutor: UnownedSerialExecutor { fatalError() }
}

public struct Task<Success: Sendable, Failure: Error>: Sendable {}

extension Task where Success == Never, Failure == Never {
  public static var isCancelled: Bool { fatalError() }
  public static func checkCancellation() throws {}
  public static func sleep(for duration: Duration) async throws {}
}

public struct ThrowingTaskGroup<Child: Sendable, Failure: Error> {
  public mutating func addTask(operation: sending @escaping () async throws -> Child) {}
  public mutating func next() async throws -> Child? { fatalError() }
}

public func withThrowingTaskGroup<Child, Result>(
  of child: Child.Type, body: (inout ThrowingTaskGroup<Child, any Error>) async throws -> Result
) async rethrows -> Result {
  fatalError()
}

public protocol AsyncIteratorProtocol {
  associatedtype Element
  mutating func next() async throws -> Element?
}

public protocol AsyncSequence {
  associatedtype AsyncIterator: AsyncIteratorProtocol
  associatedtype Element where AsyncIterator.Element == Element
  func makeAsyncIterator() -> AsyncIterator
}

public struct AsyncStream<Element>: @unchecked Sendable {
  public struct Continuation: Sendable {
    public enum BufferingPolicy {
      case bufferingNewest(Int)
    }

    public func yield() where Element == Void {}
  }

  public struct Iterator {
    public mutating func next() async -> Element? { fatalError() }
  }

  public static func makeStream(of element: Element.Type, bufferingPolicy: Continuation.BufferingPolicy)
    -> (stream: AsyncStream, continuation: Continuation)
  {
    fatalError()
  }

  public func makeAsyncIterator() -> Iterator { fatalError() }
}

public struct CheckedContinuation<Value, Failure: Error>: Sendable {
  public func resume(returning value: sending Value) {}
  public func resume(throwing error: Failure) {}
  public func resume(with result: sending Result<Value, Failure>) {}
}

public func withCheckedThrowingContinuation<Value>(_ body: (CheckedContinuation<Value, any Error>) -> Void) async throws
  -> sending Value
{
  fatalError()
}

@attached(accessor) @attached(peer, names: prefixed(`$`))
public macro TaskLocal() = #externalMacro(module: "SwiftMacros", type: "TaskLocalMacro")

public final class TaskLocal<Value: Sendable>: Sendable {
  public init(wrappedValue: Value) {}
  public func get() -> Value { fatalError() }
  public func withValue<Result>(_ value: Value, operation: () throws -> Result) rethrows -> Result { fatalError() }
}
