import WhereforeCore

/// The values whose places a scan notes in each row. For `actor.login == 'x'`, those are `actor` and its `login`.
///
/// Each has a slot. The program's inputs come first, then one that takes all that is not wanted, then the nested keys.
struct ScanPlan {
  /// The keys of the row itself.
  let row: KeyTable
  /// For each slot, the keys that are wanted of its value if that is an object.
  let inner: UnsafeBufferPointer<UnsafePointer<KeyTable>?>
  let spareSlot: Int

  var slotCount: Int { inner.count }

  init(_ inputs: UnsafeBufferPointer<KeyIndex.Entry>, nested: NestedKeys, in arena: inout Arena) {
    let spare = inputs.count
    let keys = inputs.indices.filter { inputs[$0].step != nil }.map { (name: inputs[$0].name, slot: $0) }
    let tables = arena.allocate(UnsafePointer<KeyTable>?.self, count: spare + 1 + nested.count)
    tables.initialize(repeating: nil)
    for (owner, numbers) in nested.objects {
      let keys = numbers.map { (name: arena.store(text: $0.text), slot: spare + 1 + $1) }
      let slot =
        switch owner {
        case .input(let slot): slot
        case .nested(let number): spare + 1 + number
        }
      tables[slot] = arena.store(one: KeyTable(keys, spareSlot: spare, in: &arena))
    }
    row = KeyTable(keys, spareSlot: spare, in: &arena)
    inner = UnsafeBufferPointer(tables)
    spareSlot = spare
  }
}

/// A key of an object inside a row, such as the `login` of `actor.login`, by its number among the nested keys.
struct NestedKey {
  let number: Int
  /// The number of the key `__type` of the same object, which makes it a date, a pointer or the like.
  let typeNumber: Int
}

/// Numbers the nested keys of a program while it is built.
struct NestedKeys {
  /// The key that holds an object.
  enum Owner: Hashable {
    case input(slot: Int)
    case nested(number: Int)
  }

  /// Each costs a table. A path past these is read from the deepest object that has one.
  private static let mostObjects = 64

  private(set) var objects: [Owner: [ExactString: Int]] = [:]
  private(set) var count = 0

  /// The keys of a path below an input, as far as there is room for them.
  mutating func keys(_ names: some Sequence<ExactString>, below slot: Int) -> [NestedKey] {
    var keys: [NestedKey] = []
    for name in names {
      let owner = keys.last.map { Owner.nested(number: $0.number) } ?? .input(slot: slot)
      guard let key = key(name, of: owner) else { break }
      keys.append(key)
    }
    return keys
  }

  /// Nil if there is no room for another object.
  mutating func key(_ name: ExactString, of owner: Owner) -> NestedKey? {
    guard objects[owner] != nil || objects.count < Self.mostObjects else { return nil }
    return NestedKey(number: number(of: name, in: owner), typeNumber: number(of: "__type", in: owner))
  }

  private mutating func number(of name: ExactString, in owner: Owner) -> Int {
    if let known = objects[owner]?[name] { return known }
    objects[owner, default: [:]][name] = count
    count += 1
    return count - 1
  }
}
