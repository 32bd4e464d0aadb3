/// A query that was found in a file, such as the call `NSPredicate(format: "%K > 1", "score")`.
struct FoundQuery {
  /// The texts that it may have. None if the file does not show any.
  var texts: [EmbeddedText]
  var dialect = FormatCall.Dialect.text
  /// The whole call, or the query's line.
  var range: Range<Int>
  /// The name of its call, and of the call around that: `["NSPredicate", "PFQuery"]`. Empty in a query file.
  var callNames: [String] = []
  /// The class that the call around it names.
  var className: String?
  /// What the fetch request that gets it is for.
  var entity: EntityName?
  /// The number of arguments for the format, or nil if the call does not show it.
  var argumentCount: Int?
  /// The arguments whose text is known, such as literals and `#keyPath`s, by index.
  var stringArguments: [Int: String] = [:]
  /// The arguments whose type is known and that are passed as C passes them, by index. Only a literal's is certain.
  var argumentTypes: [Int: (type: ArgumentType, isCertain: Bool)] = [:]
}

/// How code names an entity of Core Data.
enum EntityName: Hashable {
  /// By its own name: `entityName: "Book"`.
  case entity(String)
  /// By the class of its objects: `BookMO.fetchRequest()`.
  case type(String)
}

/// What was found in one file: its queries, and its comments, which may say `wherefore:ignore`.
struct FileScan {
  var queries: [FoundQuery] = []
  var comments: [Range<Int>] = []
  /// Whether the file is a test's, where the values that are spliced in are the test's own.
  var isTest = false
}
