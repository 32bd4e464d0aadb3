import WhereforeCore

/// Writes one SQL value that puts values of all types in the order of `Cell.sortOrder`: null, then 5, then `"a"`.
///
/// Arrays tie with each other, as do objects.
struct RankWriter: ContextWriter {
  private static let scalarTypes: [ValueType] = [.number, .string, .date, .boolean, .pointer, .file, .bytes]

  let context: SQLContext

  /// Strings are folded by `options` first.
  func rank(of value: SQLValue, _ options: TextOptions = []) -> Fragment {
    let rank = cases.sql(for: value) { value in
      var choices = [(types.isNil(value), key(.null))]
      for type in Self.scalarTypes {
        guard let read = values.read(value, as: type) else { continue }
        choices.append((read.isOfType, key(of: read, as: type, options)))
      }
      choices.append((types.isArray(value), key(.array)))
      return SQLCondition.first(of: choices, otherwise: key(.object))
    }
    return rank ?? key(.null)
  }

  private func key(of read: TypedRead, as type: ValueType, _ options: TextOptions) -> Fragment {
    let sql = values.comparable(read.scalar)
    return switch type {
    case .number: key(type, number: Scalar(sql, type, read.scalar.storage))
    case .boolean: key(type, text: dialect.cast(sql, to: .text))
    case .bytes: key(type, text: dialect.sortKey(ofBase64: sql))
    case .pointer: key(type, text: "\(values.className(of: read) ?? "''") || ' ' || \(sql.grouped)")
    case .string: key(type, text: dialect.fold(sql, options, alphabet: nil))
    case .date, .file: key(type, text: sql)
    case .null, .point, .polygon, .array, .object: key(type)
    }
  }

  private func key(_ type: ValueType, number: Scalar? = nil, text: Fragment? = nil) -> Fragment {
    dialect.sortKey(rank: type.sortRank, number: number, text: text)
  }
}
