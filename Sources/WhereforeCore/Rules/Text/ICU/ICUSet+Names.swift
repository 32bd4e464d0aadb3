// The sets that ICU names, in terms of what PCRE2 has had since 10.40.
extension ICUSet {
  /// Alphabetic, marks, digits, connectors and the two joiners. The alphabetic symbols are letters in rings or boxes.
  static let word = ICUSet.listed(
    ScalarSet(ends: "\u{200C}\u{200D}Ⓐⓩ🄰🅉🅐🅩\u{1F170}\u{1F189}"), properties: ["L", "M", "Nd", "Nl", "Pc"])

  private static let whiteSpace = ICUSet(
    ends: "\t\r  \u{85}\u{85}\u{A0}\u{A0}\u{1680}\u{1680}\u{2000}\u{200A}\u{2028}\u{2029}\u{202F}\u{202F}"
      + "\u{205F}\u{205F}\u{3000}\u{3000}")
  private static let blank = ICUSet.listed(ScalarSet(ends: "\t\t"), properties: ["Zs"])
  private static let graphic = ICUSet.property("L", "M", "N", "P", "S", "Cf", "Co")
  private static let hexDigit = ICUSet(ends: "09AFaf０９ＡＦａｆ")

  /// What `\d`, `\s`, `\w`, `\h` and `\v` stand for. A capital stands for the rest.
  static func escape(_ letter: Unicode.Scalar) -> ICUSet? {
    let set: ICUSet
    switch letter {
    case "d", "D": set = .property("Nd")
    case "s", "S": set = whiteSpace
    case "w", "W": set = word
    case "h", "H": set = blank
    case "v", "V": set = ICUSet(ends: "\n\r\u{85}\u{85}\u{2028}\u{2029}")
    default: return nil
    }
    return letter.properties.isUppercase ? set.inverted : set
  }

  /// What `\p{name}` and `[:name:]` stand for. A name that is not known here is taken for a script's, and the engine
  /// judges it. Nil if no property can have the name.
  static func named(_ name: String, ignoringCase: Bool) -> ICUSet? {
    let words = name.parts(separatedBy: "=").map(loose)
    let isWellFormed = words.allSatisfy { !$0.isEmpty && $0.utf8.allSatisfy { $0.isLetter || $0.isDigit } }
    guard isWellFormed, words.count <= 2, let value = words.last else { return nil }
    let set: ICUSet?
    switch words.dropLast().first {
    case nil: set = named(alone: name.hasPrefix("Is") ? String(value.dropFirst(2)) : value)
    case "gc", "generalcategory": set = categories[value]
    case "sc", "script": set = .property("sc=" + value)
    case "scx", "scriptextensions": set = .property("scx=" + value)
    case "bc", "bidiclass": set = .property("bc=" + value)
    case let property?: set = binary(property, is: value)
    }
    return ignoringCase ? set?.addingOtherCases : set
  }

  /// A yes-or-no property with its value: `\p{Alphabetic=No}`.
  private static func binary(_ property: String, is value: String) -> ICUSet? {
    guard others[property] != nil || binaryProperties.contains(property) else { return nil }
    if ["y", "yes", "t", "true"].contains(value) { return named(alone: property) }
    return ["n", "no", "f", "false"].contains(value) ? named(alone: property).inverted : nil
  }

  private static func named(alone name: String) -> ICUSet {
    categories[name] ?? others[name] ?? .property(binaryProperties.contains(name) ? name : "sc=" + name)
  }

  /// Case, spaces, hyphens and underscores do not count in a name.
  static func loose(_ name: String) -> String { name.filter { !" -_".contains($0) }.lowercased() }

  /// ICU adds the other cases of a property's scalars. PCRE2 adds none, or some, according to its version.
  private var addingOtherCases: ICUSet {
    guard case .listed(let listed, let names) = self else { return self }
    if names.contains(where: ["Lu", "Ll", "Lt", "Lowercase", "Uppercase"].contains), let scalars {
      return ICUSet(scalars.ignoringCase)
    }
    let strays = ScalarSet(of: (names.only.flatMap { Self.strayCases[$0] } ?? "").scalars)
    return .listed(listed.union(strays).ignoringCase, properties: names)
  }

  /// The iota subscript is a mark and the micro sign is in no script, but each is a case of a Greek letter.
  private static let strayCases = [
    "L": "\u{345}", "M": "\u{345}", "Mn": "\u{345}", "sc=inherited": "\u{345}", "sc=zinh": "\u{345}",
    "sc=greek": "µ\u{345}", "sc=grek": "µ\u{345}", "sc=common": "µ", "sc=zyyy": "µ",
  ]

  /// The general categories, under each of their names.
  private static let categories: [String: ICUSet] = {
    let entries = """
      L letter,Lu uppercaseletter,Ll lowercaseletter,Lt titlecaseletter,Lm modifierletter,Lo otherletter,\
      M mark combiningmark,Mn nonspacingmark,Mc spacingmark,Me enclosingmark,\
      N number,Nd decimalnumber digit,Nl letternumber,No othernumber,\
      P punctuation punct,Pc connectorpunctuation,Pd dashpunctuation,Ps openpunctuation,Pe closepunctuation,\
      Pi initialpunctuation,Pf finalpunctuation,Po otherpunctuation,\
      S symbol,Sm mathsymbol,Sc currencysymbol,Sk modifiersymbol,So othersymbol,\
      Z separator,Zs spaceseparator,Zl lineseparator,Zp paragraphseparator,\
      C other,Cc control cntrl,Cf format,Co privateuse,Cs surrogate,Cn unassigned
      """
    let cased = ICUSet.property("Lu", "Ll", "Lt")
    var sets = ["lc": cased, "casedletter": cased]
    for names in entries.parts(separatedBy: ",").map({ $0.parts(separatedBy: " ") }) {
      for name in names { sets[name.lowercased()] = .property(names[0]) }
    }
    return sets
  }()

  private static let others: [String: ICUSet] = [
    "alpha": .property("Alphabetic"), "alphabetic": .property("Alphabetic"), "alnum": .property("Alphabetic", "Nd"),
    "lower": .property("Lowercase"), "lowercase": .property("Lowercase"),
    "upper": .property("Uppercase"), "uppercase": .property("Uppercase"),
    "space": whiteSpace, "wspace": whiteSpace, "whitespace": whiteSpace, "blank": blank, "word": word,
    "graph": graphic, "print": .union(of: [graphic, .property("Zs")]),
    "hex": hexDigit, "hexdigit": hexDigit, "xdigit": .union(of: [hexDigit, .property("Nd")]),
    "ahex": ICUSet(ends: "09AFaf"), "asciihexdigit": ICUSet(ends: "09AFaf"), "ascii": ICUSet(ends: "\0\u{7F}"),
    "any": ICUSet(ScalarSet([]).inverted), "all": ICUSet(ScalarSet([]).inverted),
    "assigned": ICUSet.property("Cn").inverted,
    "javalowercase": .property("Ll"), "javauppercase": .property("Lu"), "javatitlecase": .property("Lt"),
    "javaletter": .property("L"), "javadigit": .property("Nd"), "javaletterordigit": .property("L", "Nd"),
    "javaspacechar": .property("Z"), "javadefined": ICUSet.property("Cn").inverted,
    "javaisocontrol": .property("Cc"),
  ]

  /// The other yes-or-no properties that both engines have, under their long and short names.
  static let binaryProperties = Set(
    """
    bidicontrol bidic bidimirrored bidim cased caseignorable ci changeswhencasefolded cwcf changeswhencasemapped cwcm \
    changeswhenlowercased cwl changeswhentitlecased cwt changeswhenuppercased cwu dash defaultignorablecodepoint di \
    deprecated dep diacritic dia emoji emojicomponent ecomp emojimodifier emod emojimodifierbase ebase \
    emojipresentation epres extendedpictographic extpict extender ext graphemebase grbase graphemeextend grext \
    graphemelink grlink idcontinue idc ideographic ideo idsbinaryoperator idsb idstart ids idstrinaryoperator idst \
    joincontrol joinc logicalorderexception loe math noncharactercodepoint nchar patternsyntax patsyn \
    patternwhitespace patws prependedconcatenationmark pcm quotationmark qmark radical regionalindicator ri \
    sentenceterminal sterm softdotted sd terminalpunctuation term unifiedideograph uideo variationselector vs \
    xidcontinue xidc xidstart xids
    """.parts(separatedBy: " "))
}
