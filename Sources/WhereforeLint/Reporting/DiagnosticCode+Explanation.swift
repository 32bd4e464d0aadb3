import Wherefore

extension DiagnosticCode {
  /// What the code means, for a report that is read without the manual. A test holds it to `docs/diagnostics.md`.
  package var explanation: String {
    switch self {
    case .emptyQuery: "There is no text. TRUEPREDICATE matches every object."
    case .unexpectedCharacter: "A character has no meaning outside a string."
    case .typographicCharacter: "A curly quote or a mathematical sign is used in place of the ASCII one."
    case .unclosedString: "A string has no closing quote."
    case .invalidEscape: "A \\u or \\x escape lacks its digits."
    case .invalidNumber: "A number is too large, or has a digit outside its base."
    case .invalidSpecifier: "A % is not part of a specifier such as %@. A remainder is written modulus:by:(a, b)."
    case .invalidOption: "A letter other than c, d, n or l in an operator's brackets."
    case .expectedValue: "An operand is missing."
    case .expectedOperator: "An operator is missing. A Boolean key is tested with == YES."
    case .unexpectedToken: "More text follows a complete clause."
    case .unclosedBracket: "A bracket is not closed."
    case .misplacedNot: "NOT stands before the operator. It goes in front of the whole comparison."
    case .misplacedQuantifier: "ANY, ALL or NONE is not at the start of its comparison."
    case .reservedWord: "A keyword is used as a key. Put # in front of it, as in #size."
    case .foreignSyntax: "The query uses syntax from SQL or JavaScript."
    case .chainedComparison: "Comparisons are chained. Join them with AND, or use BETWEEN."
    case .unknownFunction:
      "There is no such function or collection operator, or an NSPredicate calls one that only Wherefore has."
    case .droppedBackslash: "A single backslash in a string is dropped. Write two for a pattern to see one."
    case .unquotedDate: "A date without quotes is read as a subtraction."
    case .parenthesizedString: "IN ('abc') looks for a substring of abc. A list is written {'abc'}."
    case .invalidJSON: "A query is not valid JSON."
    case .repeatedKey: "A key or a parameter is given twice."
    case .invalidWhere: "An operator has an operand of the wrong shape."
    case .unknownOperator: "Parse has no such operator."
    case .invalidRequest: "A request has an unknown or unreadable parameter."
    case .requestAsWhere: "A request's parameters are given without --from rest."
    case .invalidRegex: "A regular expression is not valid."
    case .invalidKey: "A key is empty or has an empty part."
    case .missingArgument: "The format reads more arguments than it is given."
    case .unsuitableArgument: "An argument is not of the type that its specifier takes."
    case .missingVariable: "A $variable has no value."
    case .quotedSpecifier:
      "A specifier in quotes is plain text, so remove the quotes. It is an error if an argument is given for it."
    case .quotedInterpolation:
      "An interpolated value stands in quotes. Condition(format:) binds the value, so it takes none."
    case .interpolatedFormat: "A value is spliced into a query, where it can change the query's meaning."
    case .unusedArgument: "The format reads fewer arguments than it is given."
    case .classNeeded:
      "A query needs a class and names none. It is a warning if the only effect is that the schema goes unused."
    case .sourceNeeded:
      "A query reads other objects, but was given no source for them, or a held model was not fetched."
    case .schemaNeeded:
      "Only a schema can tell the type of a value: in Parse's storage form, or a date in an import."
    case .invalidCursor: "A cursor is damaged, is from another query, or cannot be made from the object."
    case .invalidPaging: "A skip or limit is negative."
    case .invalidUnion:
      "Queries that are joined by OR have different classes, or one has an order, paging or projection."
    case .unmappedKeyPath: "A query uses a property or key that its model does not map, or that its CodingKeys lack."
    case .invalidValue: "A date, point or number cannot exist."
    case .wrongArguments: "A function is called in the wrong way."
    case .betweenNeedsBounds: "BETWEEN is not given two bounds."
    case .neverMatches: "No value can pass this test against this constant."
    case .nilResult: "A computation on these constants has no answer, and gives nil. Arithmetic on a date is an error."
    case .emptyNeedle: "No string contains, begins with or ends with '', as in Foundation."
    case .unknownClass:
      "The schema, the store or the data directory has no such class. It is an error under an access policy."
    case .unknownKey:
      "The class has no such key. It is an error under an access policy, and in a check against a Core Data model."
    case .typeMismatch: "No value of the field's type can pass the test. It is an error on a typed model."
    case .alwaysTrue: "Every object passes."
    case .alwaysFalse: "No object passes."
    case .unquotedString:
      "A word without quotes is read as a key. Quote it for a string, or write SELF.word if you mean the key."
    case .unsupportedForm: "The form is valid in Foundation, but no target can run it."
    case .unsupportedClause: "The target cannot express a clause exactly. A plan may still run it."
    case .unsupportedKey: "The target does not accept a key's name."
    case .unknownFormat:
      "A mapping does not know a column's format, or an SQLite file does not fit its mapping or is not in UTF-8."
    case .unsupportedOrder: "The target cannot sort by this key."
    case .unsupportedProjection: "The target cannot select or include in this way."
    case .regexUnavailable: "Only PCRE2 can run the regular expression, and another engine is in use."
    case .partsLeftOut:
      """
      The output has no place for the order, paging or projection. It is an error if an exclusion or a policy's \
      restriction would be lost.
      """
    case .serverRejects: "Parse Server answers this spelling with an error."
    case .sdkRefuses: "The SDK raises an exception."
    case .forbiddenOperator: "The access policy does not list this kind of operator."
    case .permissionDenied: "The schema's permissions do not let the viewer read a class or a key."
    case .functionsNeeded: "SQLite needs Wherefore's SQL functions to run this."
    case .unreadFormat: "A format is put together at run time, so it is not checked."
    case .assumedType:
      "The output assumes that a key has the usual type for this test. Give a schema to remove the doubt."
    case .assumedTable:
      "With no schema, a class is assumed to have a table. A class that the schema lacks is assumed to be empty."
    case .keyOrder: "The server finds an object only if its keys were stored in the same order."
    case .specialKey: "The server stores this key in a form of its own, and may not find it."
    case .flatGeoIndex: "The server's index loses points past the antimeridian or a pole."
    case .serverQuirk: "The server misreads this spelling. The fix is one that it reads correctly."
    case .sdkDropsOption: "The SDK drops [c] and [d]."
    case .sdkFlipsNot: "The SDK flips an ordering for NOT, and loses the objects without the key."
    case .sdkOverwrites: "The SDK lets one test on a key replace another."
    case .sdkMisreads: "The SDK sends something other than what the clause says."
    case .textTooLong: "The query is longer than 1 MiB."
    case .tooDeep: "The query nests more than 64 levels."
    case .tooManyNodes: "The query has more than 100,000 clauses."
    case .tooManyItems: "The query's lists hold more than 100,000 items."
    case .rowTooLarge: "An object's JSON is larger than 16 MiB."
    case .regexLimit: "A pattern needs too much work on one string."
    case .loopLimit: "A query's quantifiers or SUBQUERYs read too many values in one object."
    case .targetLimit: "The output would be too deep or too large for the target."
    case .matchedRowByRow: "The store cannot write a query as SQL, and tests every object instead."
    case .hostedBound: "A value is outside the range that the SDK's hosted service documented."
    case .incompleteAnswer: "Parse Server's answer to a plan has fewer objects than match. Fetch the other pages."
    case .downloadLimit:
      "A query needs more objects downloaded, to filter or sort them, than the client's bound allows."
    case .limitCapped: "The access policy lowered the limit."
    case .malformedRow: "A row is not valid JSON."
    case .unreadableFile: "A file is missing, may not be read, or is not text."
    case .requestFailed: "The server gave wherefore fetch no answer. The message has Parse's code."
    case .writeFailed: "The output cannot be written."
    case .invalidSchema:
      """
      A schema is not what GET /schemas, an export of _SCHEMA or wherefore schema gives, or a Core Data model cannot \
      be read.
      """
    case .invalidConfiguration: "A .wherefore.json, a policy or a baseline has an unknown or unsuitable setting."
    case .notRESTJSON:
      "A row's _id is not text, so it cannot be the object's id. It is an error if an ACL in _rperm would be lost."
    case .strayFile:
      """
      A file in a data directory is not read, or becomes a class that is hardly meant. It is an error if a query \
      needs its class.
      """
    case .keyNeverSeen: "No row, or no object on the server, has a key that the query names."
    case .typeNeverSeen: "A key never has the constant's type in the rows that were looked at."
    case .foreignStore: "The file is not a Wherefore store."
    case .newerStore: "A later release wrote the store."
    case .storeBusy: "Another writer kept the store locked for longer than busyTimeout."
    case .storeFull: "The disk is full, or the store has reached maximumBytes."
    case .storeReadOnly: "The store, or its directory, cannot be written to."
    case .storeFailed: "SQLite reports another failure, such as a damaged file."
    case .unstorableObject: "An object has an unsuitable id, or a value that the store cannot keep."
    case .notInStore: "The store has no such object or label. It is a warning if a command just had nothing to remove."
    }
  }
}
