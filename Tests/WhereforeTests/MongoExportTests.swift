import Testing
import Wherefore
import WhereforeTestSupport

@Suite struct MongoExportTests {
  private static let exported = ["Player", "Place"]
  private static let corpus = Project.root.appending(path: "Tests/Conformance").path

  private static let users = [
    "_SCHEMA.json": """
    {"_id":"_User","username":"string","email":"string","_hashed_password":"string","pals":"relation<_User>"}
    {"_id":"Vault","area":"polygon","_metadata":{"class_permissions":{"get":{"*":true},"find":{"u1":true}}}}
    """,
    "_User.json": """
    {"_id":"u1","username":"kim","email":"k@example.com","_hashed_password":"SECRET","_session_token":"SECRET",\
    "_auth_data_apple":{"token":"SECRET"},"_perishable_token":"SECRET","_rperm":["*"],"_wperm":["u1"]}
    {"_id":"u2","username":"lee"}
    """,
    "_Join:pals:_User.json": #"{"_id":{"$oid":"65d7866a0000000000000001"},"relatedId":"u2","owningId":"u1"}"#,
    "Vault.json": #"{"_id":"v1","area":{"type":"Polygon","coordinates":[[[0,0],[9,0],[9,4],[0,0]]]}}"#,
    "_GlobalConfig.json": #"{"_id":1,"params":{"key":"SECRET"}}"#,
  ]

  private func objects(_ lines: String) throws -> [QueryObject] {
    try lines.utf8.split(separator: 0x0A).map { try QueryObject(json: String(decoding: $0, as: UTF8.self)) }
  }

  @Test(arguments: exported) func filterAndImportReadTheObjectsThatRESTGives(className: String) throws {
    let wanted = try objects(try Project.text("Tests/Conformance/data/\(className).jsonl"))
    let file = "'\(Self.corpus)/mongoexport/\(className).json'"
    let stored = "wherefore store import db \(file); wherefore store query db '{}' --class \(className)"
    for command in ["wherefore filter '{}' \(file)", stored] {
      let outcome = try Shell().run(command)
      // Equality of files minds their URL, which the database does not have.
      let found = try objects(outcome.output)
      #expect(outcome.errors.isEmpty && found.count == wanted.count)
      for (object, original) in zip(found, wanted) {
        var original = original
        if case .file(let name, _) = original["photo"] { original["photo"] = .file(name: name, url: nil) }
        #expect(object == original)
      }
    }
  }

  @Test(arguments: ["where", "quirks", "format"]) func theRecordedCasesGiveTheirIds(source: String) throws {
    let world = try Corpus.world(hasSchema: true)
    let options = CompileOptions(catalog: world.catalog) { _ in }
    let executor = options.executor(on: ObjectRows(world.objects))
    for className in Self.exported {
      var settings = ScanSettings()
      settings.storage = ParseStorage(fields: world.catalog?.fields(of: className))
      let text = try Project.text("Tests/Conformance/mongoexport/\(className).json")
      let rows = TextRows(texts: [className: text], settings: settings)
      let cases = try Corpus.cases(source).filter { $0.ids != nil && $0.fields["class"]?.string == className }
      for test in cases {
        var ids: [String] = []
        try executor.run(try options.resolve(try test.query(), as: test.viewer), in: rows) { hits in
          ids += try hits.objects(limits: QueryLimits()).compactMap(\.object?.objectId)
        }
        #expect(test.isOrdered ? ids == test.ids : ids.sorted() == test.ids?.sorted(), "\(test.id)")
      }
    }
  }

  @Test(arguments: [
    "wherefore filter '{}' _User.json", "wherefore filter '{}' --output csv < _User.json",
    "wherefore store import db . && cat db* | tr -cd '[:print:]'",
    "head -c 150 _User.json | wherefore filter '{}' 2>&1; echo kim",
  ])
  func secretsAreLeftOut(command: String) throws {
    let output = try Shell(files: Self.users).run(command).output
    #expect(output.contains("kim") && !output.contains("SECRET"))
  }

  @Test(arguments: [
    ("\"ANY pals.username == 'lee'\" --class _User --data . --count", "1\n"),
    ("'encloses(area, geo(1, 8))' Vault.json --user u1 --keys objectId", #"{"objectId":"v1"}"# + "\n"),
    ("'{}' _User.json --user u2 --keys email --output csv", "email\r\n\"\"\r\n\"\"\r\n"),
  ])
  func theSchemaBesideTheFilesIsUsed(arguments: String, output: String) throws {
    #expect(try Shell(files: Self.users).run("wherefore filter " + arguments).output == output)
  }

  @Test(arguments: ["--anonymous", "--user u1 --count"]) func whatThePermissionsLeaveOutIsClosed(options: String) throws
  {
    let outcome = try Shell(files: Self.users).run("wherefore filter '{}' Vault.json " + options)
    #expect(outcome.output.isEmpty && outcome.errors.contains("[permission-denied]"))
  }

  @Test(arguments: [
    "filter 'distance(at, geo(2, 1)) < km(1)' A.json", "filter 'at.latitude == 2' A.json --skip-invalid",
    "store import db A.json",
  ])
  func withNoSchemaAPointIsNotGuessed(command: String) throws {
    let shell = try Shell(files: ["A.json": #"{"_id":"a","_rperm":[],"at":[1,2]}"#])
    let outcome = try shell.run("wherefore " + command)
    #expect(outcome.status == 1 && outcome.errors.contains("[schema-needed]"))
    #expect(try shell.run("wherefore filter 'at == 2' A.json --count").output == "1\n")
  }

  @Test(arguments: [
    "cp Vault.json old.json; wherefore filter '{}' old.json", "wherefore filter '{}' Vault.json --class Valt",
    "for f in *.json; do mv $f app_$f; done; wherefore filter '{}' app_Vault.json",
    "for f in *.json; do mv $f db.$f; done; wherefore store import db . && wherefore store query db '{}' --class Vault",
    "mv _SCHEMA.json _SCHEMA.bson; wherefore filter '{}' --class Vault --data .",
    #"echo '{"items":[{"v1":1}],"ACL":{}}' | wherefore filter '{}' --root items"#,
    #"echo '{"ok":1,"results":[{"v1":1,"ACL":{}}]}' | wherefore filter 'ok == 1'"#,
  ])
  func noNameOrWrapperTurnsPermissionsOff(command: String) throws {
    let outcome = try Shell(files: Self.users).run(command + " --anonymous")
    #expect(outcome.status == 1 && outcome.output.isEmpty, "\(outcome.errors)")
  }

  @Test func aNestedDateMayHaveAWrapperAsItsText() throws {
    let shell = try Shell(files: ["A.json": #"{"_id":"a","_rperm":[],"o":{"__type":"Date","iso":{"$date":0}}}"#])
    #expect(try shell.run("wherefore filter 'o < now()' A.json --count").output == "1\n")
  }

  @Test func aPointerWinsOverTheNullThatItReplaced() throws {
    let shell = try Shell(files: ["A.json": #"{"_id":"a","_p_team":"Team$t$1","team":null,"_p_coach":null}"#])
    let wanted: QueryObject = ["objectId": "a", "team": .pointer(ObjectPointer(className: "Team", objectId: "t$1"))]
    #expect(try objects(try shell.run("wherefore filter 'team != nil' A.json").output) == [wanted])
  }

  @Test(arguments: [
    (#"{"$date":"2024-02-22T17:39:38.04Z"}"#, "date('2024-02-22T17:39:38.040Z')"),
    (#"{"$date":{"$numberLong":"-1"}}"#, "date('1969-12-31T23:59:59.999Z')"), (#"{"$date":0}"#, "date('1970-01-01')"),
    (#"{"$numberLong":"9007199254740993"}"#, "9007199254740993"), (#"{ "$numberInt" : "3" }"#, "3"),
    (#"{"$numberDouble":"2.5E+00"}"#, "2.5"), (#"{"$numberDecimal":"9.90"}"#, "9.9"), (#"{"$oid":"ab"}"#, "'ab'"),
    (#"{"$binary":{"base64":"AQID","subType":"00"}}"#, "bytes('AQID')"),
    (#"{"$binary":"AQID","$type":"00"}"#, "bytes('AQID')"),
    (#"{"$binary":{"base64":"yO2rw/c4TKO2jaepFHijtA==","subType":"04"}}"#, "'c8edabc3-f738-4ca3-b68d-a7a91478a3b4'"),
  ])
  func extendedJSONIsReadAndPrintedAsItWasWritten(wrapper: String, constant: String) throws {
    let row = #"{"_id":{"$oid":"a1"},"list":[{"v":\#(wrapper)}]}"# + "\n"
    let shell = try Shell(files: ["A.json": row, "q": "list.v == " + constant])
    #expect(try shell.run("wherefore filter --query-file q A.json --strict").output == row)
    let stored = "wherefore store import db A.json --strict && wherefore store query db --query-file q --class A"
    #expect(try shell.run(stored + " --keys objectId").output == #"{"objectId":"a1"}"# + "\n")
  }

  @Test(arguments: [
    #"{"n":{"$numberDecimal":"0.12345678901234567890"}}"#, #"{"n":12345678901234567890,"price":"$5"}"#,
    #"{"n":{"$numberDouble":"NaN"}}"#, #"{"n":{"$numberLong":"many"}}"#,
  ])
  func anImportRefusesWhatItWouldChange(row: String) throws {
    #expect(try Shell(files: ["A.json": row]).run("wherefore store import db A.json").status == 1)
  }

  @Test func anotherProgramsIdIsAnOrdinaryKey() throws {
    let row = #"{"_id":"a","_rev":"2","_created_at":"today"}"# + "\n"
    #expect(try Shell(files: ["A.json": row]).run("wherefore filter \"_rev == '2'\" A.json").output == row)
  }
}
