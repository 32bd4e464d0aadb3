import WhereforeCore

/// Tells the format of one of SQLite's columns, which can hold anything, from its declared type and its values.
struct SQLiteColumn {
  /// What one value looks like.
  enum Kind: String {
    case null
    /// 0 or 1; a whole number that could be the milliseconds of a date; any other whole number; a real.
    case bit, milliseconds, integer, real
    /// A blob of 16 bytes, and any other.
    case uuidBlob, blob
    /// A date as `2024-06-01T18:00:00.000Z` or `2024-06-01T18:00:00Z`.
    case iso, isoSeconds
    /// A date as `2024-06-01`, or with a space and then minutes, seconds, milliseconds or microseconds.
    case spaced10, spaced16, spaced19, spaced23, spaced26
    /// A date in any other spelling.
    case otherDate
    /// JSON: an array, an object, `null`, and a string or a Boolean.
    case array, object, jsonNull, jsonScalar
    /// A UUID in lower case, and any other text.
    case uuid, text
  }

  /// How many rows are looked at where the whole of a column is not read.
  static let sampleSize = 200

  private static let wholeNumbers: Set<Kind> = [.bit, .milliseconds, .integer]
  private static let numbers = wholeNumbers.union([.real])
  private static let blobs: Set<Kind> = [.uuidBlob, .blob]
  private static let spacedDates: Set<Kind> = [.spaced10, .spaced16, .spaced19, .spaced23, .spaced26]
  private static let json = numbers.union([.array, .object, .jsonNull, .jsonScalar])
  private static let dates = spacedDates.union([.iso, .isoSeconds, .otherDate])

  /// In upper case.
  let declaredType: String
  let kinds: Set<Kind>
  /// Whether it is a primary or a foreign key, and so no date or JSON, whatever it looks like.
  let holdsIds: Bool
  let isInCoreDataStore: Bool

  /// The SQL that gives a value's ``Kind``.
  static func kind(of x: Fragment) -> Fragment {
    let uuid = [UInt8].uuidGroups.map { String(repeating: "[0-9a-f]", count: $0) }.joined(separator: "-")
    return """
      CASE typeof(\(x)) WHEN 'integer' THEN CASE WHEN \(x) IN (0, 1) THEN 'bit' \
      WHEN \(x) BETWEEN 1e11 AND 1e14 THEN 'milliseconds' ELSE 'integer' END \
      WHEN 'blob' THEN iif(length(\(x)) = 16, 'uuidBlob', 'blob') \
      WHEN 'text' THEN CASE WHEN \(x) GLOB '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]*' THEN \(kind(ofDate: x)) \
      WHEN \(x) GLOB '[[{]*' AND json_valid(\(x)) THEN json_type(\(x)) \
      WHEN \(x) = 'null' THEN 'jsonNull' WHEN \(x) GLOB '["tf]*' AND json_valid(\(x)) THEN 'jsonScalar' \
      WHEN \(x) GLOB \(.quoted(uuid)) THEN 'uuid' ELSE 'text' END \
      ELSE typeof(\(x)) END
      """
  }

  private static func kind(ofDate x: Fragment) -> Fragment {
    """
    CASE WHEN length(\(x)) IN (10, 16, 19, 23, 26) AND substr(\(x), 11, 1) IN ('', ' ') \
    AND substr(\(x), 12) NOT GLOB '*[^0-9:.]*' AND date(\(x)) NOTNULL THEN 'spaced' || length(\(x)) \
    WHEN \(x) GLOB '*T??:??:??.???Z' AND length(\(x)) = 24 THEN 'iso' \
    WHEN \(x) GLOB '*T??:??:??Z' AND length(\(x)) = 20 THEN 'isoSeconds' \
    WHEN \(SQLite().isoText(ofAnyDateText: x)) NOTNULL THEN 'otherDate' ELSE 'text' END
    """
  }

  var type: SQLType {
    let present = kinds.subtracting([.null])
    if present.isEmpty { return typeWithNoValues }
    if declares("JSON"), present.isSubset(of: Self.json) { return present == [.array] ? .jsonArray : .json }
    if let conflict = conflict(with: present) { return .unknown(conflict) }
    if present.isSubset(of: Self.numbers) { return type(ofNumbers: present) }
    if present.isSubset(of: Self.blobs) { return present == [.uuidBlob] ? .uuidBlob : .blob }
    guard present.isDisjoint(with: Self.blobs) else { return .unknown("it holds blobs among other values") }
    if present.isSubset(of: Self.dates), !holdsIds { return Self.type(ofDates: present) }
    return present.isDisjoint(with: Self.numbers) ? type(ofText: present) : .mixed
  }

  /// How the values belie the declared type, so that going by either would miss rows.
  private func conflict(with present: Set<Kind>) -> String? {
    if declaresText, !present.isDisjoint(with: Self.numbers) {
      return "it is declared as text but holds numbers, as only a view's UNION can, so cast it there"
    }
    guard !holdsIds, present.isDisjoint(with: Self.blobs) else { return nil }
    if isDeclaredDate, !present.isSubset(of: Self.dates), !present.isSubset(of: Self.numbers) {
      return "it is declared as a date but not all of its values spell one, so it could be mixed or text"
    }
    if declares("BOOL"), present != [.bit] {
      return "it is declared as a Boolean but holds more than 0 and 1, so it could be text, integer or mixed"
    }
    return declares("JSON") ? "it is declared as JSON but not all of its values are, so it could be mixed or text" : nil
  }

  private var isDeclaredDate: Bool { declares("DATE", "TIMESTAMP") }

  private func declares(_ words: String...) -> Bool { words.contains(where: declaredType.hasBytes) }

  /// By SQLite's rules for a column's affinity.
  private var declaresText: Bool { !declares("INT") && declares("CHAR", "CLOB", "TEXT") }
  private var keepsTextAsItIs: Bool { declaresText || !declares("INT") && declares("BLOB") || declaredType.isEmpty }

  private var typeWithNoValues: SQLType {
    if declares("INT") { return .integer }
    if declares("BLOB") { return holdsIds ? .uuidBlob : .blob }
    if holdsIds { return .text }
    // That type stops a statement on a value that turns out to be no date.
    if isDeclaredDate { return isInCoreDataStore ? .secondsSince2001 : .anyDateText }
    if declares("BOOL") { return .boolean }
    if declares("JSON") { return .json }
    if declaresText { return .text }
    return declares("REAL", "FLOA", "DOUB", "NUM", "DEC") ? .double : .mixed
  }

  private func type(ofNumbers present: Set<Kind>) -> SQLType {
    if isDeclaredDate {
      if isInCoreDataStore { return .secondsSince2001 }
      if present == [.milliseconds] { return .unixMilliseconds }
      let other = present.contains(.milliseconds) ? "unix-milliseconds" : "seconds-since-2001"
      return .unknown("its numbers could be unix-seconds, \(other) or a plain double")
    }
    if declares("BOOL"), present == [.bit] { return .boolean }
    return present.isSubset(of: Self.wholeNumbers) && (holdsIds || declares("INT")) ? .integer : .double
  }

  /// Text sorts as its dates do only if all are spelled alike.
  private static func type(ofDates present: Set<Kind>) -> SQLType {
    guard let only = present.only else { return .anyDateText }
    if spacedDates.contains(only) { return .dateText }
    return [.iso: SQLType.timestamp, .isoSeconds: .isoSeconds][only] ?? .anyDateText
  }

  private func type(ofText present: Set<Kind>) -> SQLType {
    if present == [.uuid] { return .uuid }
    if holdsIds { return .text }
    if present == [.array] { return .jsonArray }
    if present.isSubset(of: [.array, .object, .jsonNull]), present != [.jsonNull] { return .json }
    return keepsTextAsItIs ? .text : .mixed
  }
}
