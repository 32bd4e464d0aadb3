import WhereforeCore

/// An input of a ``DetachedProgram`` or a ``Facet``, such as `score`. It is a ``KeyIndex/Entry`` in half the room.
struct RowKey {
  let name: Bytes
  /// Nil for the row itself.
  let conversion: KeyIndex.Conversion?

  @inline(__always) func value(in object: Cell, _ scratch: inout Scratch) -> Cell {
    guard let conversion else { return object }
    let entry = KeyIndex.Entry(
      step: UnsafeBufferPointer(start: nil, count: 0), name: name, tag: 0, conversion: conversion, isBare: false)
    return entry.settled(object.member(named: name), &scratch)
  }
}

extension RowKey {
  init(_ input: Input, in arena: inout Arena) {
    if case .key(let key) = input {
      self.init(name: arena.store(text: key.text), conversion: KeyIndex.Conversion(for: key))
    } else {
      self.init(name: Bytes(start: nil, count: 0), conversion: nil)
    }
  }
}

/// An object that was decoded once, as each of many programs reads it by its own keys.
struct KeyedRow: RowReader {
  let object: Cell
  let keys: UnsafeBufferPointer<RowKey>

  func input(_ slot: Int, _ scratch: inout Scratch) -> Cell { keys[slot].value(in: object, &scratch) }
}
