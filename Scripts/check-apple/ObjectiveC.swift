// The little of the Objective-C overlay that Wherefore uses.
// swift-format-ignore-file
public struct ObjCBool: ExpressibleByBooleanLiteral {
  public init(booleanLiteral: Bool) {}
  public var boolValue: Bool { fatalError() }
}

public func autoreleasepool<Value>(invoking body: () throws -> Value) rethrows -> Value { fatalError() }

open class NSObject {
  public init() {}
}
