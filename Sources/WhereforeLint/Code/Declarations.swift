import Wherefore

/// What the names of one file stand for: `key` in `let key = "score"`.
///
/// It knows scopes, so a parameter hides a constant of the same name. It knows nothing of other files.
final class Declarations {
  /// A constant, a variable, a parameter or an enum's case.
  struct Declaration {
    /// The index of its name.
    let name: Int
    /// The brace that it is in, or for a parameter that of the body. Nil at the top of the file.
    let block: Int?
    /// The tokens of its type, if that is written.
    var type = 0..<0
    /// The tokens of its first value, if it is given one.
    var value = 0..<0
    /// Whether it never gets another value.
    var isConstant = false
    var isCase = false
  }

  private enum Scope: Hashable {
    case block(Int?)
    /// The body of a type, and those of its extensions.
    case type(String)
  }

  let code: Code
  /// A hash table of the words: the first token in each bucket, and for each token the next in its bucket.
  private lazy var words = Self.index(of: code)
  private var known: [String: [Scope: [Declaration]]] = [:]
  private var typeNames: [Int: Int?] = [:]

  init(_ code: Code) { self.code = code }

  /// The declaration that a name means at a token.
  func declaration(of name: String, seenFrom index: Int) -> Declaration? {
    let candidates = declarations(of: name)
    guard !candidates.isEmpty else { return nil }
    for block in code.blocks(around: index) {
      guard let found = candidates[scope(of: block)] else { continue }
      if typeName(ofBlock: block) != nil { return Self.only(of: found) }
      if let latest = found.last(where: { max($0.name, $0.value.upperBound) <= index }) { return latest }
    }
    return candidates[.block(nil)].flatMap(Self.only)
  }

  func member(_ name: String, of type: String) -> Declaration? {
    declarations(of: name)[.type(type)].flatMap(Self.only)
  }

  /// Of several declarations in one scope, as under `#if`, nothing is certain.
  private static func only(of found: [Declaration]) -> Declaration? {
    found.only ?? found.first.map { Declaration(name: $0.name, block: $0.block) }
  }

  /// The index of the name of the type that a token is in.
  func enclosingType(of index: Int) -> Int? { code.blocks(around: index).lazy.compactMap(typeName).first { _ in true } }

  /// The index of the name of the type whose body or extension a brace opens.
  private func typeName(ofBlock brace: Int) -> Int? {
    if let known = typeNames[brace] { return known }
    let name = code.language == .swift ? code.typeName(before: brace) : nil
    typeNames[brace] = .some(name)
    return name
  }

  private func scope(of block: Int?) -> Scope {
    block.flatMap(typeName).map { .type(code.spelling($0)) } ?? .block(block)
  }

  /// The tokens that spell a name, in order. A member after a dot is not among them.
  func uses(of name: String) -> [Int] {
    name.withBytes { spelled in
      let first = words.first[Self.bucket(of: spelled, among: words.first.count)]
      let bucket = sequence(first: first) { $0.map { self.words.next[$0] } ?? nil }.lazy.compactMap { $0 }
      return bucket.filter { self.code.bytes($0).equals(spelled) && !self.code.isSymbol(".", at: $0 - 1) }
    }
  }

  private func declarations(of name: String) -> [Scope: [Declaration]] {
    if let found = known[name] { return found }
    let uses = uses(of: name)
    let found =
      code.language == .swift ? uses.compactMap(code.swiftDeclaration) : code.objectiveCDeclarations(among: uses)
    let scoped = Dictionary(grouping: found) { scope(of: $0.block) }
    known[name] = scoped
    return scoped
  }

  private static func index(of code: Code) -> (first: [Int?], next: [Int?]) {
    var first = [Int?](repeating: nil, count: code.tokens.count / 4 + 1)
    var next = [Int?](repeating: nil, count: code.tokens.count)
    for index in code.tokens.indices.reversed() where code.isWord(at: index) {
      let bucket = bucket(of: code.bytes(index), among: first.count)
      next[index] = first[bucket]
      first[bucket] = index
    }
    return (first, next)
  }

  private static func bucket(of word: Bytes, among count: Int) -> Int { Int(word.stableHash % UInt64(count)) }
}

extension Sequence<UInt8> {
  /// The FNV-1a hash, which unlike `hashValue` is quick on short text and the same in every run.
  var stableHash: UInt64 { reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }
}
