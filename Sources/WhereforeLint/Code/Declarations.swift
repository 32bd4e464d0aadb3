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
    case type([String])
  }

  let code: Code
  private lazy var words = WordIndex(code)
  private var known: [String: [Scope: [Declaration]]] = [:]
  private var knownUses: [String: [Int]] = [:]
  private var typeNames: [Int: Int?] = [:]

  /// How many more bytes of text may be worked out. Constants that double each other would otherwise take any time.
  var budget: Int

  init(_ code: Code) {
    self.code = code
    budget = 4 * QueryLimits().textBytes + 64 * code.text.count
  }

  /// The declaration that a name means at a token.
  func declaration(of name: String, seenFrom index: Int) -> Declaration? {
    if let near = nearDeclaration(of: name, seenFrom: index) { return near }
    let candidates = declarations(of: name)
    for block in code.blocks(around: index) {
      guard typeName(ofBlock: block) == nil else {
        if let member = Self.only(of: candidates[scope(of: block)] ?? []) { return member }
        continue
      }
      let locals = candidates[.block(block)] ?? []
      let earlier = locals[..<locals.countOfPrefix { $0.name <= index }].suffix(3)
      let latest = Array(earlier.reversed().filter { isVisible($0, at: index) }.prefix(2))
      // A later declaration hides an earlier one, but two constants can only be the branches of an `#if`.
      if let found = latest.allSatisfy(\.isConstant) ? Self.only(of: latest) : latest.first { return found }
    }
    return Self.only(of: candidates[.block(nil)] ?? [])
  }

  /// A local declaration among the last few uses of a name. Most are, which spares a look at all the others.
  private func nearDeclaration(of name: String, seenFrom index: Int) -> Declaration? {
    guard code.language == .swift, !code.hasOtherBranches else { return nil }
    let uses = uses(of: name)
    let blocks = Array(code.blocks(around: index).prefix { self.typeName(ofBlock: $0) == nil })
    let near = uses[..<uses.countOfPrefix { $0 < index }].suffix(4).reversed().lazy.compactMap(code.swiftDeclaration)
    return near.first { $0.block.map(blocks.contains) == true && isVisible($0, at: index) }
  }

  /// Whether a local declaration holds at a token of its block. In `let name = name + 1` the second `name` is an
  /// earlier one, and each case of a switch has names of its own.
  private func isVisible(_ declaration: Declaration, at index: Int) -> Bool {
    guard max(declaration.name, declaration.value.upperBound) <= index else { return false }
    guard let block = declaration.block, code.language == .swift, code.isWord("case", at: block + 1) else {
      return true
    }
    return !(declaration.name..<index).contains { code.parent(of: $0) == block && code.startsCase(at: $0) }
  }

  /// What `Outer.Inner.name` means at a token, where `Outer` may be nested in a type around that token.
  func member(_ name: String, of owner: ArraySlice<String>, seenFrom index: Int) -> Declaration? {
    let candidates = declarations(of: name)
    let around = typePath(around: index)
    let scopes = (0...around.count).reversed().lazy.map { Scope.type(Array(around[..<$0] + owner)) }
    return scopes.compactMap { candidates[$0] }.first.flatMap(Self.only)
  }

  /// Of several declarations in one scope, as under `#if`, nothing is certain.
  private static func only(of found: [Declaration]) -> Declaration? {
    found.only ?? found.first.map { Declaration(name: $0.name, block: $0.block) }
  }

  /// The names of the types that a token is in, from the outside in: `["Book", "Keys"]`.
  private func typePath(around index: Int) -> [String] {
    var path: [String] = []
    for last in code.blocks(around: index).compactMap(typeName) {
      let names = sequence(first: last) { self.code.isSymbol(".", at: $0 - 1) ? $0 - 2 : nil }
      path += names.map(code.spelling)
    }
    return path.reversed()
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
    guard let block, typeName(ofBlock: block) != nil else { return .block(block) }
    return .type(typePath(around: block + 1))
  }

  /// The tokens that spell a name, in order. A member of anything but `self` is not among them.
  func uses(of name: String) -> [Int] {
    if let known = knownUses[name] { return known }
    let uses = words.places(of: name).filter { !code.isSymbol(".", at: $0 - 1) || code.isWord("self", at: $0 - 2) }
    knownUses[name] = uses
    return uses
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
}
