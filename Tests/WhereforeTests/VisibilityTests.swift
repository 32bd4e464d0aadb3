import Foundation
import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct VisibilityTests {
  @Test(
    arguments: [["*": ["read": [true]]], ["*": [["read": true]]], [["*": ["read": true]]], [.null], "*"] as [QueryValue]
  )
  func aMalformedACLGrantsNothing(acl: QueryValue) throws {
    #expect(try ObjectQuery("A").run(on: ["A": [["ACL": acl]]], as: .anonymous).objects == [])
  }

  @Test(arguments: [SQLType.text, .array(of: .text)], [true, false])
  func anACLColumnThatIsNotJSONIsRefused(type: SQLType, isSQLite: Bool) {
    let layout = SQLLayout.columns(["A": TableMapping("a", hasACL: true, columns: ["ACL": ColumnMapping("acl", type)])])
    #expect(
      errorCode { try ObjectQuery("A").sql(isSQLite ? .sqlite : .postgres, layout: layout, as: .anonymous) }
        == "unsupported-key")
  }

  @Test func aMappedTableGivesEveryKeyThatCanBeTested() throws {
    let layout = SQLLayout.columns([
      "A": TableMapping("a", hasACL: false, columns: ["name": ColumnMapping("full_name", .text)])
    ])
    let options = CompileOptions(
      catalog: SchemaCatalog(["A": ["name": .string, "bio": .string, "fans": .relation(to: "A")]]))
    let sql = try ObjectQuery("A").sql(.sqlite, layout: layout, as: .anonymous, options: options).text
    #expect(sql.contains(#""a"."full_name" AS "name", "a"."bio" AS "bio""#) && !sql.contains("fans"))
  }

  @Test(arguments: ["SUBQUERY(team, $t, $t.code == 'X').@count > 0", "{team}[0].code == 'X'", "tags.code == 'X'"])
  func aRestrictedQueryCannotProbeAnIncludedObject(format: String) throws {
    let schema = SchemaCatalog(["A": ["team": .pointer(to: "T"), "tags": .array], "T": ["code": .string]])
    let policy = AccessPolicy(
      keys: ["A": ["team", "tags"], "T": []], catalog: schema, operators: Set(AccessPolicy.Operator.allCases))
    let team: QueryValue = ["__type": "Object", "className": "T", "objectId": "t", "code": "X"]
    let (query, data) = (
      ObjectQuery("A").where(try Condition(parsing: format)), ["A": [["team": team, "tags": [team]] as QueryObject]]
    )
    #expect(try query.run(on: data, as: .anonymous).objects.count == 1)
    let code = errorCode { try query.restricted(by: policy).run(on: data, as: .anonymous) }
    #expect(code == "unknown-key" || code == "permission-denied")
  }

  /// As a dump of Parse's tables in PostgreSQL has them.
  @Test(arguments: [
    "filter '{}' A.jsonl --anonymous", "filter '{}' A.jsonl --user u2 --count", "store import db A.jsonl",
  ])
  func aRowWithAnUnreadACLDoesNotPassForPublic(command: String) throws {
    let shell = try Shell(files: ["A.jsonl": #"{"objectId":"a","_rperm":["u1"],"note":"private"}"#])
    let outcome = try shell.run("wherefore " + command)
    #expect(outcome.status == 1 && outcome.errors.contains("[not-rest-json]"))
    #expect(!(outcome.output + outcome.errors).contains("private"))
    #expect(try shell.run("wherefore filter '{}' A.jsonl --count").output == "1\n")
  }

  @Test(arguments: ["_User", "_Session"]) func aFileOfAPrivateClassNeedsItsClassUnderAViewer(className: String) throws {
    let shell = try Shell(files: ["\(className).jsonl": #"{"objectId":"u1","sessionToken":"private"}"#])
    let command = "wherefore filter '{}' ./\(className).jsonl"
    let unnamed = try shell.run(command + " --user u2")
    #expect(unnamed.status == 2 && unnamed.output == "" && unnamed.errors.contains("--class \(className)"))
    let named = try shell.run(command + " --user u2 --class \(className)")
    #expect(named.status == 0 && !named.output.contains("private"))
    #expect(try shell.run(command).output.contains("private"))
  }
}
