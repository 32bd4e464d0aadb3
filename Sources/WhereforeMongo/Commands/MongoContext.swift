import WhereforeCore

/// What all the writers of one command share: the layout, the diagnostics, fresh names and the sub-queries.
final class MongoContext {
  /// A step of writing that may hold others, with about how many kilobytes of stack it takes in a debug build.
  enum Step: Int {
    case clause = 5
    case include = 21
    case subquery = 26
  }

  /// With what comes before and after the steps, this many kilobytes fit a stack of 512.
  private static let greatestDepth = 360

  let storage: Storage
  var log: DiagnosticLog
  /// The clause that is being written, at which a refusal is reported.
  var origin = Origin.unknown
  /// How many expressions so far can fail the command on some document.
  private(set) var fallibleExpressions = 0
  var subqueries = SubqueryList()
  private var names = 0
  private var depth = 0

  init(storage: Storage, log: DiagnosticLog) {
    self.storage = storage
    self.log = log
  }

  /// Runs a step, and reports its refusal.
  @discardableResult
  func attempt<Value>(_ step: () throws(Refusal) -> Value) -> Value? {
    do { return try step() } catch { log.report(error.code, error.message, at: origin, severity: .error) }
    return nil
  }

  func refuse(_ message: String, code: DiagnosticCode = .unsupportedClause) {
    log.report(code, message, at: origin, severity: .error)
  }

  /// Writes a clause, with its place as that of any refusal.
  func at<Value>(_ place: Origin, _ write: () -> Value) -> Value {
    let outer = origin
    origin = place
    defer { origin = outer }
    return write()
  }

  /// Writes a step inside the present one. Nil if the query is refused for its depth, or has too many errors.
  func nested<Value>(_ step: Step, _ write: () -> Value) -> Value? {
    guard !log.isFull else { return nil }
    guard depth + step.rawValue <= Self.greatestDepth else {
      refuse("The query nests too deeply to be written for MongoDB.", code: .targetLimit)
      return nil
    }
    depth += step.rawValue
    defer { depth -= step.rawValue }
    return write()
  }

  func collection(of className: String) -> MongoValue {
    .string(attempt { () throws(Refusal) in try storage.collection(of: className) } ?? "")
  }

  func field(_ key: ExactString, of className: String) -> StoredField? {
    attempt { () throws(Refusal) in try storage.field(key, of: className) }
  }

  /// A name that nothing else in the command has, such as `v3`.
  func freshName(_ stem: String) -> String {
    names += 1
    return stem + String(names)
  }

  /// Marks an expression that some document can make fail.
  func fallible(_ expression: MongoValue) -> MongoValue {
    fallibleExpressions += 1
    return expression
  }

  /// Fails the command on a document for which there is no exact answer. The error quotes the reason.
  func stop(because reason: String) -> MongoValue {
    // MongoDB would work a constant out, and fail, before it read any document.
    let nothing = MongoValue.op("$substrCP", .op("$type", "$_id"), 0, 0)
    let message = MongoValue(literal: .string("Wherefore stops, because \(reason)."))
    return fallible(.op("$toInt", .op("$concat", message, nothing)))
  }
}
