import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct GrammarTests {
  @Test func whatTheEBNFGeneratesIsWithinTheParsersGrammar() throws {
    var (random, bound) = (SeededRandom(seed: 1), 0)
    let grammar = try GrammarGenerator()
    for _ in 0..<2000 {
      let text = try grammar.predicate(random: &random)
      var log = DiagnosticLog()
      #expect(
        FormatSyntax.parse(SourceText(text), limits: QueryLimits(), log: &log, { _, _ in true }) != nil,
        "\(text)\n\(log.diagnostics)")
      guard let condition = try? Condition(parsing: text, arguments: [1, "a"], variables: ["v": "a"]) else { continue }
      #expect(try Condition(parsing: condition.formatString) == condition, "\(text)")
      bound += 1
    }
    #expect(bound > 700)
  }

  @Test func theJSONSchemaAcceptsWhatIsReadAndWritten() throws {
    let schema = try WhereSchema()
    var checked = 0
    for test in try Corpus.cases("where") where test.ids != nil {
      let written = try? test.query().parseWhere()
      for json in [
        try WhereSchema.plain(test.fields["params"]?.string ?? "").object?["where"], try written.map(WhereSchema.plain),
      ] {
        guard let json, json.object != nil else { continue }
        #expect(schema.accepts(json), "\(test.id): \(json)")
        checked += 1
      }
    }
    #expect(checked > 3000)
  }

  @Test(arguments: [
    #"{"$not":{}}"#, #"{"a":{"$size":1}}"#, #"{"$or":{}}"#, #"{"a":{"$in":1}}"#, #"{"a":{"$gt":[1]}}"#,
    #"{"a":{"$exists":"yes"}}"#,
    #"{"a":{"$regex":"x","$options":"g"}}"#, #"{"a":{"$inQuery":{"where":{}}}}"#, #"{"a":{"$gt":1,"b":2}}"#,
    #"{"a":{"$within":{"$center":[]}}}"#,
  ])
  func theJSONSchemaAndTheReaderRejectTheSameShapes(json: String) throws {
    #expect(try !WhereSchema().accepts(try WhereSchema.plain(json)))
    #expect(throws: QueryError.self) { try Condition(parseWhere: json) }
  }

  @Test func theReaderKnowsEachOperatorOfTheJSONSchema() throws {
    let operators = try #require(try WhereSchema().definition("constraints").object?["properties"]?.object)
    for (name, _) in operators {
      #expect(errorCode { try Condition(parseWhere: #"{"a":{"\#(name)":1}}"#) } != "unknown-operator", "\(name)")
    }
  }
}

/// A validator for the keywords that `Grammar/where.schema.json` uses.
private struct WhereSchema {
  private let root: QueryValue

  init() throws { root = try Self.plain(try Project.text("Grammar/where.schema.json")) }

  /// JSON in which `__type` means nothing.
  static func plain(_ text: String) throws -> QueryValue {
    func value(_ json: JSON) -> QueryValue {
      json.scalar ?? json.elements.map { .array($0.map(value)) }
        ?? .object(QueryObject((json.members ?? []).map { ($0.key, value($0.value)) }))
    }
    return value(try JSONReader.read(data: SourceText(text), limits: QueryLimits()))
  }

  func definition(_ name: String) -> QueryValue { root.object?["$defs"]?.object?[name] ?? false }

  func accepts(_ value: QueryValue, by schema: QueryValue? = nil) -> Bool {
    guard let rules = (schema ?? root).object else { return schema == true }
    let fieldsFit = (value.object ?? [:]).allSatisfy { key, field in
      let patterned = (rules["patternProperties"]?.object ?? [:]).filter { Self.finds($0.key, in: key) }.map(\.value)
      let schemas = patterned + (rules["properties"]?.object?[key].map { [$0] } ?? [])
      return (schemas.isEmpty ? [rules["additionalProperties"] ?? true] : schemas).allSatisfy { accepts(field, by: $0) }
    }
    return fieldsFit
      && rules.allSatisfy { keyword, operand in
        switch keyword {
        case "$ref": accepts(value, by: definition(String(operand.string?.dropFirst("#/$defs/".count) ?? "")))
        case "type": (operand.array ?? [operand]).contains(.string(value.type.rawValue))
        case "enum": operand.children.contains(value)
        case "anyOf": operand.children.contains { accepts(value, by: $0) }
        case "items": (value.array ?? []).allSatisfy { accepts($0, by: operand) }
        case "required": operand.children.allSatisfy { value.object?[$0.string ?? ""] != nil }
        case "pattern": Self.finds(operand.string ?? "", in: value.string ?? "")
        default:
          ["$schema", "$defs", "title", "description", "properties", "patternProperties", "additionalProperties"]
            .contains(keyword)
        }
      }
  }

  private static func finds(_ pattern: String, in text: String) -> Bool {
    text.range(of: pattern, options: .regularExpression) != nil
  }
}
