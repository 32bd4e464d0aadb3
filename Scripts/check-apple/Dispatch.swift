// The little of Dispatch that Wherefore uses.
// swift-format-ignore-file
@_exported import Darwin

public final class DispatchQueue: Sendable {
  public init(label: String) {}
  public static func global() -> DispatchQueue { fatalError() }
  public static func concurrentPerform(iterations: Int, execute work: @Sendable (Int) -> Void) {}
  public func async(execute work: @escaping @Sendable () -> Void) {}
  public func asyncAfter(deadline: DispatchTime, execute work: @escaping @Sendable () -> Void) {}
}

public struct DispatchTime: Sendable {
  public static func now() -> DispatchTime { fatalError() }
}

public func + (time: DispatchTime, seconds: Double) -> DispatchTime { fatalError() }

public final class DispatchSemaphore: Sendable {
  public init(value: Int) {}
  @discardableResult public func signal() -> Int { fatalError() }
  public func wait() {}
}
