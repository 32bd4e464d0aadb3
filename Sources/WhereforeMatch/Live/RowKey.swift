import WhereforeCore

/// An input of a ``DetachedProgram`` or a ``Facet``, such as `score`. It is a ``KeyIndex/Entry`` in half the room.
struct RowKey {
  /// Empty for the row itself.
  private let name: Bytes
  private let conversion: KeyIndex.Conversion

  init(_ input: Input, in arena: inout Arena) {
    guard case .key(let key) = input else {
      name = Bytes(start: nil, count: 0)
      conversion = .asItIs
      return
    }
    name = arena.store(text: key.text)
    conversion = KeyIndex.Conversion(for: key)
  }

  @inline(__always) func value(in object: Cell, _ scratch: inout Scratch) -> Cell {
    guard !name.isEmpty else { return object }
    let entry = KeyIndex.Entry(
      step: UnsafeBufferPointer(start: nil, count: 0), name: name, tag: 0, conversion: conversion, isBare: false)
    return entry.settled(object.member(named: name), &scratch)
  }
}
