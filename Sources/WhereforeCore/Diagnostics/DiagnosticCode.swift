/// What a diagnostic reports: `misplacedNot` for `id NOT IN {1}`.
///
/// The raw values are the stable codes. `docs/diagnostics.md` explains each of them.
package enum DiagnosticCode: String, Sendable, CaseIterable {
  // The text cannot be read.
  case emptyQuery = "empty-query"
  case unexpectedCharacter = "unexpected-character"
  case typographicCharacter = "typographic-character"
  case unclosedString = "unclosed-string"
  case invalidEscape = "invalid-escape"
  case invalidNumber = "invalid-number"
  case invalidSpecifier = "invalid-specifier"
  case invalidOption = "invalid-option"
  case expectedValue = "expected-value"
  case expectedOperator = "expected-operator"
  case unexpectedToken = "unexpected-token"
  case unclosedBracket = "unclosed-bracket"
  case misplacedNot = "misplaced-not"
  case misplacedQuantifier = "misplaced-quantifier"
  case reservedWord = "reserved-word"
  case foreignSyntax = "foreign-syntax"
  case chainedComparison = "chained-comparison"
  case unknownFunction = "unknown-function"
  case droppedBackslash = "dropped-backslash"
  case unquotedDate = "unquoted-date"
  case parenthesizedString = "parenthesized-string"
  case invalidJSON = "invalid-json"
  case repeatedKey = "repeated-key"
  case invalidWhere = "invalid-where"
  case unknownOperator = "unknown-operator"
  case invalidRequest = "invalid-request"
  case requestAsWhere = "request-as-where"
  case invalidRegex = "invalid-regex"
  case invalidKey = "invalid-key"

  // What the caller passed is missing or does not fit.
  case missingArgument = "missing-argument"
  case unsuitableArgument = "unsuitable-argument"
  case missingVariable = "missing-variable"
  case quotedSpecifier = "quoted-specifier"
  case quotedInterpolation = "quoted-interpolation"
  case interpolatedFormat = "interpolated-format"
  case unusedArgument = "unused-argument"
  case classNeeded = "class-needed"
  case sourceNeeded = "source-needed"
  case schemaNeeded = "schema-needed"
  case invalidPaging = "invalid-paging"
  case invalidCursor = "invalid-cursor"
  case invalidUnion = "invalid-union"
  case unmappedKeyPath = "unmapped-key-path"

  // A value or a key does not suit its place.
  case invalidValue = "invalid-value"
  case wrongArguments = "wrong-arguments"
  case betweenNeedsBounds = "between-needs-bounds"
  case neverMatches = "never-matches"
  case nilResult = "nil-result"
  case emptyNeedle = "empty-needle"
  case unknownClass = "unknown-class"
  case unknownKey = "unknown-key"
  case typeMismatch = "type-mismatch"
  case alwaysTrue = "always-true"
  case alwaysFalse = "always-false"
  case unquotedString = "unquoted-string"

  // The query is understood, but the target or the viewer cannot run it.
  case unsupportedForm = "unsupported-form"
  case unsupportedClause = "unsupported-clause"
  case unknownFormat = "unknown-format"
  case unsupportedKey = "unsupported-key"
  case unsupportedOrder = "unsupported-order"
  case unsupportedProjection = "unsupported-projection"
  case regexUnavailable = "regex-unavailable"
  case partsLeftOut = "parts-left-out"
  case serverRejects = "server-rejects"
  case sdkRefuses = "sdk-refuses"
  case forbiddenOperator = "forbidden-operator"
  case permissionDenied = "permission-denied"
  case functionsNeeded = "functions-needed"
  case unreadFormat = "unread-format"

  // The output rests on a guess.
  case assumedType = "assumed-type"
  case assumedTable = "assumed-table"

  // Parse's server or SDK would answer wrongly.
  case keyOrder = "key-order"
  case specialKey = "special-key"
  case flatGeoIndex = "flat-geo-index"
  case serverQuirk = "server-quirk"
  case sdkDropsOption = "sdk-drops-option"
  case sdkFlipsNot = "sdk-flips-not"
  case sdkOverwrites = "sdk-overwrites"
  case sdkMisreads = "sdk-misreads"

  // A limit is reached.
  case textTooLong = "text-too-long"
  case tooDeep = "too-deep"
  case tooManyNodes = "too-many-nodes"
  case tooManyItems = "too-many-items"
  case rowTooLarge = "row-too-large"
  case regexLimit = "regex-limit"
  case loopLimit = "loop-limit"
  case targetLimit = "target-limit"
  case matchedRowByRow = "matched-row-by-row"
  case hostedBound = "hosted-bound"
  case limitCapped = "limit-capped"
  case incompleteAnswer = "incomplete-answer"
  case downloadLimit = "download-limit"

  // The objects or the files are at fault.
  case malformedRow = "malformed-row"
  case unreadableFile = "unreadable-file"
  case writeFailed = "write-failed"
  case invalidSchema = "invalid-schema"
  case invalidConfiguration = "invalid-configuration"
  case notRESTJSON = "not-rest-json"
  case strayFile = "stray-file"
  case keyNeverSeen = "key-never-seen"
  case typeNeverSeen = "type-never-seen"

  // A server does not give what was asked for.
  case requestFailed = "request-failed"

  // A store cannot be opened, read or written.
  case foreignStore = "foreign-store"
  case newerStore = "newer-store"
  case storeBusy = "store-busy"
  case storeFull = "store-full"
  case storeReadOnly = "store-read-only"
  case storeFailed = "store-failed"
  case unstorableObject = "unstorable-object"
  case notInStore = "not-in-store"

  var kind: QueryDiagnostic.Kind {
    switch self {
    case .emptyQuery, .unexpectedCharacter, .typographicCharacter, .unclosedString, .invalidEscape, .invalidNumber,
      .invalidSpecifier, .invalidOption, .expectedValue, .expectedOperator, .unexpectedToken, .unclosedBracket,
      .misplacedNot, .misplacedQuantifier, .reservedWord, .foreignSyntax, .chainedComparison, .unknownFunction,
      .droppedBackslash, .unquotedDate, .parenthesizedString, .invalidJSON, .repeatedKey, .invalidWhere,
      .unknownOperator, .invalidRequest, .requestAsWhere, .invalidRegex, .invalidKey:
      .syntax
    case .missingArgument, .unsuitableArgument, .missingVariable, .quotedSpecifier, .quotedInterpolation,
      .interpolatedFormat, .unusedArgument, .classNeeded, .sourceNeeded, .schemaNeeded, .invalidPaging, .invalidCursor,
      .invalidUnion, .unmappedKeyPath:
      .arguments
    case .invalidValue, .wrongArguments, .betweenNeedsBounds, .neverMatches, .nilResult, .emptyNeedle, .unknownClass,
      .unknownKey, .typeMismatch, .alwaysTrue, .alwaysFalse, .unquotedString:
      .type
    case .unsupportedForm, .unsupportedClause, .unsupportedKey, .unknownFormat, .unsupportedOrder,
      .unsupportedProjection,
      .regexUnavailable, .serverRejects, .sdkRefuses, .forbiddenOperator, .permissionDenied, .partsLeftOut,
      .functionsNeeded, .unreadFormat:
      .unsupported
    case .assumedType, .assumedTable:
      .assumption
    case .keyOrder, .specialKey, .flatGeoIndex, .serverQuirk, .sdkDropsOption, .sdkFlipsNot, .sdkOverwrites,
      .sdkMisreads:
      .hazard
    case .textTooLong, .tooDeep, .tooManyNodes, .tooManyItems, .rowTooLarge, .regexLimit, .loopLimit, .targetLimit,
      .matchedRowByRow, .hostedBound, .limitCapped, .incompleteAnswer, .downloadLimit:
      .limit
    case .malformedRow, .unreadableFile, .writeFailed, .invalidSchema, .invalidConfiguration, .notRESTJSON,
      .strayFile, .keyNeverSeen, .typeNeverSeen, .foreignStore, .newerStore, .storeBusy, .storeFull, .storeReadOnly,
      .storeFailed,
      .unstorableObject, .notInStore, .requestFailed:
      .data
    }
  }

  /// The severity that a diagnostic with this code has, unless its reporter gives another.
  package var severity: QueryDiagnostic.Severity {
    switch self {
    case .droppedBackslash, .unquotedDate, .parenthesizedString, .requestAsWhere, .quotedSpecifier, .interpolatedFormat,
      .unusedArgument, .neverMatches, .nilResult, .emptyNeedle, .unknownClass, .unknownKey, .typeMismatch, .alwaysTrue,
      .alwaysFalse, .unquotedString, .partsLeftOut, .functionsNeeded, .matchedRowByRow, .hostedBound, .limitCapped,
      .notRESTJSON, .strayFile, .keyNeverSeen, .typeNeverSeen:
      .warning
    case .unreadFormat: .note
    default: kind.usualSeverity
    }
  }
}

extension QueryDiagnostic.Kind {
  fileprivate var usualSeverity: QueryDiagnostic.Severity {
    switch self {
    case .assumption: .note
    case .hazard: .warning
    case .syntax, .arguments, .type, .unsupported, .limit, .data: .error
    }
  }
}
