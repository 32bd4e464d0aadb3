import WhereforeCore

/// A value as SQL can get at it, with whatever is known of its type before the query runs.
///
/// The key `score` is a `scalar` in a column of numbers, and `json` in a document. The last three cases stand for one
/// of several others, and ``CaseSplitter`` takes them apart.
indirect enum SQLValue {
  /// No value, such as that of a key which the schema lacks.
  case missing
  /// A value of one known type: `"Player"."score"`, where the schema says Number.
  case scalar(Scalar)
  /// A column that no schema describes. It holds whatever it is compared with: a number in `score > 1`.
  case untyped(Fragment)
  /// A place in some JSON: `stats.hp` in the column `doc`.
  case json(JSONNode)
  /// An array that is held as rows: the members of a Relation.
  case series(Series)
  /// The first value where the condition holds, and otherwise the second: `a.b` is an array only if `a` is one.
  case either(SQLCondition, SQLValue, otherwise: SQLValue)
  /// The element of at most one row, and missing if there is none: `team.town`, from the table of teams.
  case fetched(Rows)
  /// The value, unless `stop` ends the statement first: `a.b` stops on a row whose `a` is an undeclared pointer.
  case checked(stop: SQLCondition, SQLValue)

  /// The only type besides nil that this can have, if that is known.
  var type: ValueType? {
    switch self {
    case .missing: .null
    case .scalar(let scalar): scalar.type
    case .json(let node): node.type?.valueType
    case .series: .array
    case .fetched(let rows): rows.element.type
    case .checked(_, let inner): inner.type
    case .untyped, .either: nil
    }
  }

  /// The class of the pointers that this is or holds, if that is known.
  var pointerClass: String? {
    switch self {
    case .scalar(let scalar): scalar.className
    case .json(let node): node.elementClass ?? node.type?.targetClass
    case .series(let series): series.elementClass
    case .fetched(let rows): rows.element.pointerClass
    case .checked(_, let inner): inner.pointerClass
    case .missing, .untyped, .either: nil
    }
  }

  var mayBeArray: Bool { type == nil || type == .array }
  var isMissing: Bool { if case .missing = self { true } else { false } }
  var isUntyped: Bool { if case .untyped = self { true } else { false } }

  /// The row that this points to, if the FROM clause has it already.
  var row: Table? { if case .scalar(let pointer) = self { pointer.row } else { nil } }

  /// The column as a number, if this is an id or a pointer that the database holds as an integer.
  var integerId: Scalar? {
    guard case .scalar(var id) = self, id.type != .number, id.storage == .integer else { return nil }
    id.type = .number
    id.className = nil
    return id
  }

  /// The items, if this is a list that the query spells out, such as `{a, b}`.
  var listItems: [SQLValue]? {
    guard case .series(let series) = self, case .list(let items) = series.origin else { return nil }
    return items
  }

  /// The same value, except that a column which no schema describes is taken to hold JSON.
  var asJSON: SQLValue { asJSON(nil) }

  /// The same value, except that a column which no schema describes is taken to hold JSON of one type.
  func asJSON(_ type: FieldType?) -> SQLValue {
    guard case .untyped(let column) = self else { return self }
    return .json(JSONNode(.column(column), type: type))
  }

  /// `checked`, or the plain value if nothing can stop.
  static func checking(_ stop: SQLCondition, _ value: SQLValue) -> SQLValue {
    stop.isNever ? value : .checked(stop: stop, value)
  }

  /// `either`, or one of the two values if the other cannot occur.
  static func choice(_ condition: SQLCondition, _ first: SQLValue, otherwise second: SQLValue) -> SQLValue {
    if condition.isNever || first.isMissing && second.isMissing { return second }
    return condition.isAlways ? first : .either(condition, first, otherwise: second)
  }

  /// A computed double, or missing for nil.
  static func number(_ double: Fragment?, mayOverflow: Bool) -> SQLValue {
    guard let double else { return .missing }
    var scalar = Scalar.double(double)
    scalar.mayOverflow = mayOverflow
    return .scalar(scalar)
  }

  /// Text, or missing for nil.
  static func string(_ text: Fragment?) -> SQLValue {
    guard let text else { return .missing }
    return .scalar(Scalar(text, .string))
  }

  /// A 64-bit integer, or missing for nil.
  static func integer(_ number: Fragment?) -> SQLValue {
    guard let number else { return .missing }
    return .scalar(Scalar(number, .number, .integer))
  }
}
