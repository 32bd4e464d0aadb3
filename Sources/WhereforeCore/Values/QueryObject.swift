/// Named values, in the order in which they were written.
///
///     var player: QueryObject = ["objectId": "p1", "score": 1337]
///     player["name"] = "Sean"
///
/// Keys compare by their UTF-8 bytes, and two objects are equal whatever the order of their keys.
public struct QueryObject: Sendable {
  /// One key and its value: `"score": 1337`.
  @usableFromInline package struct Member: Sendable {
    @usableFromInline package let key: ExactString
    @usableFromInline package var value: QueryValue

    @inlinable package init(key: ExactString, value: QueryValue) {
      self.key = key
      self.value = value
    }
  }

  @usableFromInline package private(set) var members: [Member] = []
  @usableFromInline package private(set) var tags = KeyTags()

  /// Creates an object from its fields: `QueryObject([("score", 1337)])`. Of a repeated key, the last value wins.
  public init(_ fields: [(String, QueryValue)] = []) {
    members.reserveCapacity(fields.count)
    // Searching beats hashing for the few keys that most objects have.
    guard fields.count > 32 else {
      for (key, value) in fields { self[key] = value }
      return
    }
    var positions: [ExactString: Int] = [:]
    for (name, value) in fields {
      let key = ExactString(name)
      if let position = positions[key] {
        members[position].value = value
      } else {
        positions[key] = members.count
        append(Member(key: key, value: value), tag: KeyTags.tag(of: key))
      }
    }
  }

  /// Creates an object from members that all have different keys.
  package init(distinct members: [Member]) {
    self.members = members
    tagMembers()
  }

  package init(key: String, value: QueryValue) {
    members = [Member(key: ExactString(key), value: value)]
    tags.add(KeyTags.tag(of: ExactString(key)), at: 0)
  }

  /// The value of a key, or nil if it is missing: `player["score"]`. A key that holds null gives ``QueryValue/null``.
  public subscript(key: String) -> QueryValue? {
    get {
      let key = ExactString(key)
      return position(of: key, tag: KeyTags.tag(of: key)).map { members[$0].value }
    }
    set {
      let key = ExactString(key)
      let tag = KeyTags.tag(of: key)
      guard let position = position(of: key, tag: tag) else {
        if let newValue { append(Member(key: key, value: newValue), tag: tag) }
        return
      }
      if let newValue { members[position].value = newValue } else { remove(at: position) }
    }
  }

  /// The `objectId` field, if it is a string: `"p1"` for `["objectId": "p1"]`.
  public var objectId: String? { self["objectId"]?.string }

  private func position(of key: ExactString, tag: UInt8) -> Int? {
    members.withUnsafeBufferPointer { tags.position(of: key, tag: tag, among: $0) }
  }

  private mutating func append(_ member: Member, tag: UInt8) {
    tags.add(tag, at: members.count)
    members.append(member)
  }

  private mutating func remove(at position: Int) {
    members.remove(at: position)
    tagMembers()
  }

  private mutating func tagMembers() {
    tags = KeyTags()
    for position in 0..<Swift.min(members.count, KeyTags.capacity) {
      tags.add(KeyTags.tag(of: members[position].key), at: position)
    }
  }

  package var sortedMembers: [Member] { members.sorted { $0.key < $1.key } }
}

extension QueryObject: RandomAccessCollection {
  /// The position of the first field: always 0.
  public var startIndex: Int { 0 }

  /// The position after the last field: 1 for `["score": 1337]`.
  public var endIndex: Int { members.count }

  /// The field at a position: `player[0].key` is the first key.
  public subscript(position: Int) -> (key: String, value: QueryValue) {
    (members[position].key.text, members[position].value)
  }
}

extension QueryObject: Hashable {
  /// Whether both have the same fields, in any order: `["a": 1, "b": 2]` equals `["b": 2, "a": 1]`.
  public static func == (left: Self, right: Self) -> Bool {
    guard left.count == right.count else { return false }
    let areInOneOrder = zip(left.members, right.members).allSatisfy { $0.key == $1.key }
    let pairs = areInOneOrder ? zip(left.members, right.members) : zip(left.sortedMembers, right.sortedMembers)
    return pairs.allSatisfy { $0.key == $1.key && $0.value == $1.value }
  }

  /// Hashes the fields without regard to their order, as for a `Set<QueryObject>`.
  public func hash(into hasher: inout Hasher) {
    for member in sortedMembers {
      hasher.combine(member.key)
      hasher.combine(member.value)
    }
  }
}

extension QueryObject: ExpressibleByDictionaryLiteral {
  /// Creates an object from its fields: `let player: QueryObject = ["score": 1337]`.
  public init(dictionaryLiteral fields: (String, QueryValue)...) { self.init(fields) }
}
