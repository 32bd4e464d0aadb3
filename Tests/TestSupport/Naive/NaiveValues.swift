import Wherefore

/// Paths and comparisons, on values. Nil is a missing value.
enum NaiveValues {
  struct Found {
    let value: QueryValue?
    var isPastArray = false
    var isIndexed = false
  }

  static func member(_ key: String, of value: QueryValue?) -> QueryValue? {
    switch value {
    case .object(let object): object[key]
    case .pointer(let pointer): ["objectId": .string(pointer.objectId), "className": .string(pointer.className)][key]
    case .point(let point): ["latitude": .double(point.latitude), "longitude": .double(point.longitude)][key]
    default: nil
    }
  }

  private static func index(_ key: String) -> Int? { Int(key).flatMap { $0 >= 0 && String($0) == key ? $0 : nil } }

  private static func isSpelledAsObject(_ value: QueryValue) -> Bool {
    [.object, .pointer, .point, .file, .polygon].contains(value.type)
  }

  /// Reads a key, given those that follow it. The outer nil is for a pointer that leads nowhere.
  typealias Reader = (_ keys: [String], _ holder: QueryValue?) -> QueryValue??

  /// What a field test finds.
  static func found(at keys: [String], in value: QueryValue?, isPastArray: Bool = false, by read: Reader) -> [Found] {
    guard let key = keys.first else { return [Found(value: value, isPastArray: isPastArray)] }
    let rest = Array(keys.dropFirst())
    guard let elements = value?.array else {
      return found(at: rest, in: read(keys, value) ?? nil, isPastArray: isPastArray, by: read)
    }
    var all = elements.filter(isSpelledAsObject).compactMap { read(keys, $0) }.flatMap {
      found(at: rest, in: $0, isPastArray: true, by: read)
    }
    if let index = index(key), index < elements.count {
      let element = elements[index]
      if rest.isEmpty {
        all.append(Found(value: element, isIndexed: true))
      } else if isSpelledAsObject(element) || element.array != nil {
        all += found(at: rest, in: element, isPastArray: isPastArray, by: read)
      }
    }
    return all
  }

  /// What a computed comparison finds.
  static func value(at keys: [String], in value: QueryValue?, skipsNil: Bool = false, by read: Reader) -> QueryValue {
    func onward(_ next: QueryValue?) -> QueryValue {
      self.value(at: Array(keys.dropFirst()), in: next, skipsNil: skipsNil, by: read)
    }
    guard let key = keys.first else { return value ?? .null }
    guard let elements = value?.array else { return onward(read(keys, value) ?? nil) }
    if let index = index(key) { return onward(index < elements.count ? elements[index] : nil) }
    let found = elements.compactMap { read(keys, $0) }.map(onward)
    return .array(found.flatMap { $0.array ?? (skipsNil && $0 == .null ? [] : [$0]) })
  }

  static func leavesPointer(_ key: String) -> Bool {
    !["objectId", "className", "__type"].contains(key) && index(key) == nil
  }

  static func elements(_ value: QueryValue) -> [QueryValue] { value.array ?? (value == .null ? [] : [value]) }

  static func relate(_ left: QueryValue, _ relation: Comparison.Operator, _ right: QueryValue, _ options: TextOptions)
    throws -> Bool
  {
    let (a, b) = (NaiveText.fold(left, options), NaiveText.fold(right, options))
    switch relation {
    case .equal: return a == b
    case .ordered(let inequality):
      return [.number, .string, .date, .boolean].contains(a.type)
        && NaiveOrder.compare(a, b).map { NaiveOrder.admits(inequality, $0) } == true
    case .isIn: return try relate(right, .contains, left, options)
    case .contains where a.type == .array: return a.children.contains { NaiveText.fold($0, options) == b }
    default: break
    }
    guard let text = a.string.map({ Array($0.utf8) }), let needle = b.string.map({ Array($0.utf8) }) else {
      return false
    }
    switch relation {
    case .contains: return !needle.isEmpty && text.indices.contains { text[$0...].starts(with: needle) }
    case .beginsWith: return !needle.isEmpty && text.starts(with: needle)
    case .endsWith: return !needle.isEmpty && text.reversed().starts(with: needle.reversed())
    case .like: return NaiveText.isLike(left.string ?? "", right.string ?? "", options)
    default: return try NaiveText.matches(left.string ?? "", right.string ?? "", options)
    }
  }
}

enum NaiveOrder {
  static func admits(_ inequality: Inequality, _ sign: Int) -> Bool {
    [.less: sign < 0, .lessOrEqual: sign <= 0, .greater: sign > 0, .greaterOrEqual: sign >= 0][inequality] == true
  }

  private static func sign<Value: Comparable>(_ a: Value, _ b: Value) -> Int { a < b ? -1 : a > b ? 1 : 0 }
  private static func sign(_ a: [UInt8], _ b: [UInt8]) -> Int { a == b ? 0 : a.lexicographicallyPrecedes(b) ? -1 : 1 }

  /// Nil unless both are of one type that has an order.
  static func compare(_ a: QueryValue, _ b: QueryValue) -> Int? {
    switch (a, b) {
    case (.integer(let a), .integer(let b)): sign(a, b)
    case (.double(let a), .double(let b)): sign(a, b)
    case (.integer(let a), .double(let b)):
      abs(b) >= 0x1p63 && b != -0x1p63
        ? sign(0, b) : a == Int64(b) ? sign(b.rounded(.towardZero), b) : sign(a, Int64(b))
    case (.double, .integer): compare(b, a).map { -$0 }
    case (.string(let a), .string(let b)), (.file(let a, _), .file(let b, _)): sign(Array(a.utf8), Array(b.utf8))
    case (.bool(let a), .bool(let b)): sign(a ? 1 : 0, b ? 1 : 0)
    case (.date(let a), .date(let b)): sign(a, b)
    case (.bytes(let a), .bytes(let b)): a.count == b.count ? sign(a, b) : sign(a.count, b.count)
    case (.pointer(let a), .pointer(let b)):
      sign(Array((a.className + "\0" + a.objectId).utf8), Array((b.className + "\0" + b.objectId).utf8))
    default: nil
    }
  }

  /// Nil is an empty array.
  static func precedes(_ a: QueryValue?, _ b: QueryValue?) -> Bool {
    func rank(_ value: QueryValue?) -> Int {
      let ranks: [ValueType: Int] = [
        .null: 1, .number: 2, .string: 3, .pointer: 4, .file: 5, .array: 7, .bytes: 8, .boolean: 9, .date: 10,
      ]
      return value.map { ranks[$0.type] ?? 6 } ?? 0
    }
    guard let a, let b, let sign = compare(a, b) else { return rank(a) < rank(b) }
    return sign < 0
  }

  /// `start` gives the value of an object's first key.
  static func sorted(
    _ objects: [QueryObject], by keys: [String], descending: Bool, options: TextOptions,
    start: (QueryObject) -> QueryValue?,
    read: NaiveValues.Reader
  ) -> [QueryObject] {
    func values(_ value: QueryValue?, _ keys: [String]) -> [QueryValue?] {
      guard let key = keys.first else { return value?.array.map { $0.isEmpty ? [nil] : $0 } ?? [value ?? .null] }
      let rest = Array(keys.dropFirst())
      guard let elements = value?.array else { return values(read(keys, value) ?? nil, rest) }
      if Int(key) != nil { return values(NaiveValues.value(at: [key], in: value, by: read), rest) }
      let found = elements.compactMap { read(keys, $0) }.flatMap { values($0, rest) }
      return found.isEmpty ? [.null] : found
    }
    func key(_ object: QueryObject) -> QueryValue? {
      let all = values(start(object), Array(keys.dropFirst())).map { value in
        value.map { $0.type == .string ? NaiveText.fold($0, options) : $0 }
      }.sorted(by: precedes)
      return descending ? all[all.count - 1] : all[0]
    }
    return objects.map { (key($0), $0) }.sorted { descending ? precedes($1.0, $0.0) : precedes($0.0, $1.0) }.map(\.1)
  }
}
