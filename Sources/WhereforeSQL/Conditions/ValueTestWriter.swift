import WhereforeCore

/// Writes a ``ValueTest`` on one value: `name BEGINSWITH 'Se'`. Only the tests that are about elements open an array.
struct ValueTestWriter: ContextWriter {
  let links: LinkReader
  var context: SQLContext { links.context }
  private var regions: RegionTestWriter { RegionTestWriter(context: context) }
  private var subqueries: SubqueryWriter { SubqueryWriter(links: links) }

  func passes(_ value: SQLValue, _ test: ValueTest) -> SQLCondition {
    cases.holds(for: value) { value in
      switch test {
      case .exists: types.isPresent(value)
      case .oneOf(let list, let options): comparer.isAmong(value, list, options)
      case .ordered(let inequality, let bound, let options): comparer.compare(value, inequality, bound, options)
      case .text(let pattern): matches(value, pattern)
      case .regex(let pattern): matches(value, pattern)
      case .contains(let needle, let options, let meaning): contains(value, needle, options, usually: meaning)
      case .hasElementOutside(let list): hasElement(value, outside: list)
      case .within(let region, _): regions.isInside(value, region)
      case .encloses(let point): regions.encloses(value, point)
      case .inSubquery(let subquery): subqueries.isSelected(value, by: subquery)
      case .related(let owner, let key): subqueries.isRelated(value, to: owner, by: key)
      case .grantsRead(let readers): grantsRead(value, to: readers)
      case .search: context.refuse("Full-text search depends on the server's own stemming, so it has no SQL.")
      }
    }
  }

  private func matches(_ value: SQLValue, _ pattern: TextPattern) -> SQLCondition {
    guard let read = values.read(value, as: .string) else { return .never }
    let text = values.comparable(read.scalar)
    return context.attempt { try dialect.matches(text, pattern) } && read.isOfType
  }

  private func matches(_ value: SQLValue, _ pattern: RegexPattern) -> SQLCondition {
    if let wildcards = pattern.wildcards { return .any(of: wildcards.map { passes(value, .text($0)) }) }
    guard let text = values.text(of: value) else { return .never }
    let subject = dialect.fold(text, pattern.dropsDiacritics ? .diacriticInsensitive : [], alphabet: nil)
    return context.attempt { try dialect.matches(subject, pattern) }
  }

  private func hasElement(_ value: SQLValue, outside list: [QueryValue]) -> SQLCondition {
    containers.anyElement(of: value.asJSON(.array)) { comparer.isAmong($0, list).negated }
  }

  private func contains(
    _ value: SQLValue, _ needle: QueryValue, _ options: TextOptions, usually meaning: ValueTest.ContainsMeaning
  ) -> SQLCondition {
    let value = needle.type == .string ? assuming(meaning, isSoughtIn: value) : value.asJSON(.array)
    if value.type == .array, options.isEmpty, let holds = comparer.holdsByOperator(value, [needle]) { return holds }
    let hasSubstring = ValueTest.substring(needle, options).map { passes(value, $0) } ?? .never
    return hasSubstring || containers.anyElement(of: value) { comparer.isAmong($0, [needle], options) }
  }

  /// A column that no schema describes, as text or as an array, by how its search was written.
  func assuming(_ meaning: ValueTest.ContainsMeaning, isSoughtIn value: SQLValue) -> SQLValue {
    guard case .untyped(let column) = value else { return value }
    let isText = meaning == .substring
    let guess = isText ? "text, and is searched for a substring" : "a JSON array, and is searched for an element"
    context.note(.assumedType, "With no schema, the column is taken to hold \(guess).")
    return isText ? .string(dialect.withoutCollation(column)) : value.asJSON(.array)
  }

  /// Whether an ACL lets one of the readers read. They are values, so they are bound and not spelled as a path.
  private func grantsRead(_ acl: SQLValue, to readers: [ExactString]) -> SQLCondition {
    if acl.isMissing { return .always }
    guard case .json(let node) = acl, node.type != .array else {
      return context.refuse("ACLs must be mapped to a column of JSON.", as: .unsupportedKey)
    }
    let entries = containers.members(of: node)
    let isReader = comparer.isAmong(.string(entries.position), readers.map { .string($0.text) })
    let mayRead = isReader && comparer.isAmong(containers.member("read", of: entries.element), [true])
    return types.isNil(acl) || entries.exists(where: mayRead)
  }
}
