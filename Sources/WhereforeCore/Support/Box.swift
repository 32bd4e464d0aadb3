/// A large value behind a reference, so that an optional one takes a word and is quick to copy: `Box(ordering)`.
package final class Box<Value: Sendable>: Sendable {
  package let value: Value

  package init(_ value: Value) { self.value = value }
}
