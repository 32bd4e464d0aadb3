import WhereforeCore

/// What a parser will meet in finished SQL: upper bounds on its depth, found by one pass over the syntax.
///
/// Each bracket of `((a + 1) * 2) > 0` takes a slot on the parser's stack, and SQLite's has only 100.
struct ParserDepth {
  /// A bracket or a CASE that is open. At the `x` of `abs(CASE WHEN x`, there are two besides the top.
  private struct Level {
    /// Parser stack slots that were in use when it opened, its own opening included.
    var base: Int
    /// Parser stack slots used by the current clause: 5 inside a WHERE.
    var clause = 0
    /// A bit for the precedence of each operator that waits for its right operand.
    var operators = 0
    /// How many ORs, ANDs and other operators lie along one path down the current expression's tree.
    var chains = SIMD3<Int>.zero
    /// The height of the tallest expression directly in this level.
    var ownHeight = 0
    /// The height of the tallest level inside this one.
    var childHeight = 0
    /// SQLite counts a sub-query's height again for each query around it.
    var queryHeights = 0
    var isQuery = false
    /// Whether it is a query with columns that could take the place of the caller's.
    var hidesColumns = false

    var depth: Int { base + clause + 2 * operators.nonzeroBitCount }
  }

  /// A word that changes the depth, such as `WHERE`.
  private enum Keyword {
    /// The start of a part of a query, and the slots that SQLite's grammar takes while it reads that: 5 for `WHERE`.
    case clause(Int)
    /// An operator, and how tightly it binds: 0 for `OR`, 1 for `AND`.
    case `operator`(precedence: Int)
    /// A word after which a bracket takes more than one slot: 2 after `EXISTS`.
    case opening(Int)
    /// The keywords of these names, such as `SELECT`.
    case select, all, with, union, `case`, end
  }

  /// Each keyword by its bytes packed into one number, so that reading makes no strings.
  private static let keywords: [UInt64: Keyword] = {
    let clauses = [
      "FROM": 5, "JOIN": 5, "ON": 10, "WHERE": 5, "GROUP": 8, "ORDER": 11, "LIMIT": 12, "WINDOW": 15, "WHEN": 0,
      "THEN": 2, "ELSE": 0,
    ]
    let operators = [
      "OR", "AND", "NOT", "IS IN GLOB BETWEEN = <>", "< <= > >=", "& | << >>", "+ -", "* / %", "|| -> ->>", "COLLATE",
      "~",
    ]
    var words: [String: Keyword] = [
      "SELECT": .select, "ALL": .all, "WITH": .with, "UNION": .union, "CASE": .case, "END": .end, "EXISTS": .opening(2),
      "OVER": .opening(7),
    ]
    for (word, slots) in clauses { words[word] = .clause(slots) }
    for (precedence, peers) in operators.enumerated() {
      for word in peers.parts(separatedBy: " ") { words[word] = .operator(precedence: precedence) }
    }
    var packed: [UInt64: Keyword] = [:]
    for (word, keyword) in words { packed[word.utf8.reduce(0, appending)] = keyword }
    return packed
  }()

  /// Stands for a word that holds a name, a value or a small letter, and so is no keyword.
  private static let otherWord = UInt64.max

  private static let smallLetters = UInt8(ascii: "a")...UInt8(ascii: "z")

  private static func appending(to word: UInt64, _ byte: UInt8) -> UInt64 { word << 8 | UInt64(byte) }

  private var level = Level(base: 0)
  private var enclosing: [Level] = []
  /// The packed bytes of the current word, and 0 between words.
  private var word: UInt64 = 0
  /// The slots that the next bracket takes, unless it is that of a call.
  private var nextOpening = 1
  private var followsSelect = false
  /// The most slots that the parser's stack needs.
  private(set) var stackDepth = 0
  /// The columns with no table in front that stand inside a sub-query, where a nearer one could take their place.
  private(set) var exposedColumns: Set<String> = []

  /// The height of the expression tree that the parser builds.
  var treeHeight: Int { level.ownHeight + level.childHeight + level.queryHeights }

  init(_ fragment: Fragment) {
    fragment.forEachPiece { piece in
      if case .syntax(let text) = piece {
        text.withUTF8Buffer { for byte in $0 { read(byte) } }
        return
      }
      word = Self.otherWord
      // Written in, such a double may become `(m * pow(2, e))`.
      if case .bound(.real(let number), _) = piece, !DecimalDigits(number).isReadAlike {
        stackDepth = max(stackDepth, level.depth + 11)
      }
      if case .looseColumn(let name) = piece, level.hidesColumns || enclosing.contains(where: \.hidesColumns) {
        exposedColumns.insert(name)
      }
    }
    endWord()
  }

  private mutating func read(_ byte: UInt8) {
    switch byte {
    case " ": endWord()
    case "(":
      let isCall = word != 0
      endWord()
      open(taking: isCall ? 3 : nextOpening)
    case ")":
      endWord()
      close()
    case ",":
      endWord()
      startExpression(taking: max(level.clause, 2))
    default:
      let isNoKeyword = word == Self.otherWord || Self.smallLetters.contains(byte)
      word = isNoKeyword ? Self.otherWord : Self.appending(to: word, byte)
    }
  }

  private mutating func endWord() {
    guard word != 0 else { return }
    let keyword = word == Self.otherWord ? nil : Self.keywords[word]
    word = 0
    nextOpening = 1
    switch keyword {
    case .operator(let precedence): push(precedence)
    case .clause(let slots): startExpression(taking: slots)
    case .opening(let slots): nextOpening = slots
    case .select:
      level.isQuery = true
      level.hidesColumns = true
      startExpression(taking: 4)
    case .all: level.hidesColumns = level.hidesColumns && !followsSelect
    case .with:
      level.base += 3
      startExpression(taking: 4)
    case .union: level.base += 3
    case .case: open(taking: 4)
    case .end: close()
    case nil: break
    }
    followsSelect = if case .select = keyword { true } else { false }
    // A qualified column takes three slots.
    stackDepth = max(stackDepth, level.depth + 3)
  }

  private mutating func push(_ precedence: Int) {
    // Operators that bind at least as tightly have their operands by now.
    let bit = 1 << precedence
    level.operators = level.operators & (bit - 1) | bit
    let chain = min(precedence, 2)
    level.chains[chain] += 1
    for tighter in chain + 1..<3 { level.chains[tighter] = 0 }
    level.ownHeight = max(level.ownHeight, level.chains.wrappedSum())
  }

  private mutating func startExpression(taking slots: Int) {
    level.clause = slots
    level.operators = 0
    level.chains = .zero
  }

  private mutating func open(taking slots: Int) {
    enclosing.append(level)
    level = Level(base: level.depth + slots)
    nextOpening = 1
  }

  private mutating func close() {
    guard var outer = enclosing.popLast() else { return }
    let height = 2 * level.ownHeight + level.childHeight + 2
    outer.childHeight = max(outer.childHeight, height)
    outer.queryHeights = max(outer.queryHeights, level.queryHeights + (level.isQuery ? height : 0))
    level = outer
  }
}
