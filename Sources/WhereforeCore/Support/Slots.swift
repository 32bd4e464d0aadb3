/// Values that are known by small numbers. The number of one that was removed is given out again.
///
///     var names = Slots<String>()
///     let number = names.insert("Kim")  // 0
@usableFromInline package struct Slots<Value> {
  @usableFromInline var values: [Value?] = []
  @usableFromInline var free: [Int] = []

  @inlinable package init() {}

  /// The number that the next value will have.
  @inlinable package var nextNumber: Int { free.last ?? values.count }

  @inlinable package subscript(number: Int) -> Value? {
    get { values[number] }
    _modify { yield &values[number] }
  }

  @inlinable @discardableResult package mutating func insert(_ value: Value) -> Int {
    let number = nextNumber
    if free.popLast() == nil { values.append(value) } else { values[number] = value }
    return number
  }

  @inlinable @discardableResult package mutating func remove(_ number: Int) -> Value? {
    guard let value = values[number].take() else { return nil }
    free.append(number)
    return value
  }
}

extension Slots: Sendable where Value: Sendable {}
