import WhereforeCore

/// A number that stands for a value, or for some trait of it, in the index.
typealias Token = UInt64

/// One way to sum up what an object has at a path, such as "the first two bytes of `name`".
///
/// An object has some tokens for a facet, and so does a test. If the object passes the test, the two share a token.
struct Facet: Hashable {
  enum Reading: Hashable {
    /// Each value: for `level == 3`, `level IN {3, 5}` and `skills == 'flying'`.
    case value(TextOptions)
    /// The stretch of a scale that the values lie in: for `score BETWEEN {10, 19}`.
    case stretch(Scale, droppedBits: Int)
    /// The square of a ``Grid`` that each point lies in: for `within(home, …)`.
    case square(Grid)
    /// The first bytes of each string: for `name BEGINSWITH 'Se'`.
    case prefix(length: Int, TextOptions)
    /// Every run of bytes in each string: for `bio LIKE '*dragon*'`.
    case run(length: Int, TextOptions)
    /// The elements of an array, or the runs in a string: for `tags CONTAINS 'dragon'`, which can mean either.
    case elementOrRun(length: Int, TextOptions)
    /// Who may read, by an ACL.
    case readers
  }

  let path: FieldPath
  let reading: Reading
}

/// One side of a range, such as the `>` of `score > 1000`. The entries under one key are sorted by their bounds.
struct Side: Hashable {
  let path: FieldPath
  let scale: Scale
  let isUpper: Bool

  /// A value passes only if its mark is at least that of the bound.
  func mark(at position: UInt64) -> UInt32 { UInt32(truncatingIfNeeded: (isUpper ? ~position : position) >> 32) }
}

/// Lays the values of one type out on 64 bits, in their order. Values that are close may fall together.
enum Scale: Hashable {
  case number, date
  case text(TextOptions)

  /// Nil for a type whose ranges are not indexed.
  init?(for bound: QueryValue, _ options: TextOptions) {
    switch bound.type {
    case .number: self = .number
    case .date: self = .date
    case .string: self = .text(options)
    default: return nil
    }
  }

  /// Nil for a value of another type.
  func position(of value: Cell, in arena: inout Arena) -> UInt64? {
    switch (self, value) {
    case (.number, _): value.number?.orderedBits
    case (.date, .date(let milliseconds)): Double(milliseconds).orderedBits
    case (.text(let options), .string(let text)): options.foldIfNeeded(text, in: &arena).word(from: 0)
    default: nil
    }
  }
}

extension Token {
  /// Unknown to whoever writes the queries, who could otherwise choose values that collide.
  static let seed = UInt64.random(in: .min ... .max)
  /// Stands for every entry of an ACL that names a role.
  static let anyRole = Token(text: Bytes(literal: "role:"))

  init(text: Bytes) { self = Self.seed.mixed(with: text) }

  /// A pointer has the token of its id and a Boolean that of 0 or 1, since a query with no schema may spell them so.
  init(value: Cell, _ options: TextOptions, in arena: inout Arena) {
    if let id = value.reference?.id {
      self.init(text: id)
    } else {
      self = options.fold(value, in: &arena).hash(seed: Self.seed)
    }
  }
}
