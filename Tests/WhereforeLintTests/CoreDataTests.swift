import Foundation
import Testing
import WhereforeTestSupport

@Suite struct CoreDataTests {
  private static func model(title: String = "title", extra: String = "") -> String {
    """
    <?xml version="1.0" encoding="UTF-8" standalone="yes"?>
    <model type="com.apple.IDECoreDataModeler.DataModel">
      <entity name="Item" isAbstract="YES"><attribute name="added" attributeType="Date"/></entity>
      <entity name="Book" representedClassName=".BookMO" parentEntity="Item">
        <attribute name="\(title)" attributeType="String"/>
        <attribute name="pages" attributeType="Integer 32"/>
        <attribute name="cover" attributeType="Transformable"/>
        <relationship name="author" maxCount="1" destinationEntity="Author"/>
      </entity>
      <entity name="Author" representedClassName="Author">
        <attribute name="name" attributeType="String"/>
        <relationship name="books" toMany="YES" destinationEntity="Book"/>
      </entity>
      \(extra)
    </model>
    """
  }

  private func project(_ files: [String: String] = [:], extra: String = "") throws -> Shell {
    let marker = "<plist><dict><key>_XCCurrentVersionName</key><string>V2.xcdatamodel</string></dict></plist>"
    let model = [
      "M.xcdatamodeld/.xccurrentversion": marker, "M.xcdatamodeld/V1.xcdatamodel/contents": Self.model(title: "label"),
      "M.xcdatamodeld/V2.xcdatamodel/contents": Self.model(extra: extra),
    ]
    return try Shell(files: model.merging(files) { _, given in given })
  }

  @Test(arguments: [
    ("swift", #"func f() { let r = NSFetchRequest<NSManagedObject>(entityName: "Book"); r.predicate = CALL }"#),
    ("swift", "func f() { let r: NSFetchRequest<BookMO> = make()\nlet p: NSPredicate = CALL\nr.predicate = p }"),
    (
      "swift",
      "func f(r: NSFetchRequest<BookMO>) { r.predicate = NSCompoundPredicate(andPredicateWithSubpredicates: [a, CALL]) }"
    ),
    (
      "swift",
      """
      extension BookMO { static func f() { let r = Self.fetchRequest()
      var all = [a]
      all.append(CALL)
      r.predicate = NSCompoundPredicate(type: .and, subpredicates: all) } }
      """
    ),
    (
      "swift",
      "func f() { let r = BookMO.fetchRequest(); var p: NSPredicate\nif c { p = CALL } else { p = q }\nr.predicate = p }"
    ),
    (
      "swift",
      "func f() { let r = BookMO.fetchRequest()\nif c { let r = Author.fetchRequest() }\nr.predicate = c ? CALL : nil }"
    ),
    (
      "swift",
      "class C { let r = NSFetchRequest(entityName: String(describing: BookMO.self))\nfunc f() { self.r.predicate = CALL } }"
    ),
    ("swift", "func f() { let p = CALL\nreturn first(ofType: BookMO.self, matching: p) }"),
    ("swift", "@FetchRequest(sortDescriptors: [], predicate: CALL) private var books: FetchedResults<BookMO>"),
    (
      "m", #"void f() { NSFetchRequest *r = [NSFetchRequest fetchRequestWithEntityName:@"Book"]; r.predicate = CALL; }"#
    ),
    (
      "m",
      """
      void f() { NSFetchRequest *r = [NSFetchRequest new]; NSPredicate *p = CALL;
      [r setEntity:[NSEntityDescription entityForName:@"Book" inManagedObjectContext:c]]; [r setPredicate:p]; }
      """
    ),
  ])
  func aFetchRequestIsHeldToItsEntity(language: String, source: String) throws {
    for (key, wanted) in [("title", []), ("titel", ["error unknown-key"])] {
      let format = "\"\(key) == 'x'\""
      let call = language == "m" ? "[NSPredicate predicateWithFormat:@\(format)]" : "NSPredicate(format: \(format))"
      let found = try project(["A.\(language)": source.replacing("CALL", with: call)]).check().diagnostics
      #expect(found.map { "\($0.severity) \($0.code)" } == wanted)
    }
  }

  @Test(arguments: [
    ("added < %@ AND author.name == 'x' AND cover.width > 1 AND pages == YES AND objectID != nil", []),
    ("SUBQUERY(author.books, $b, $b.pages > 1).@count > 0 AND SELF != nil AND title.length > 1", []),
    ("label == 'x'", ["unknown-key"]), ("createdAt < %@", ["unknown-key"]),
    ("ANY author.books.pgs > 1", ["unknown-key"]),
    ("added == 'today'", ["type-mismatch"]),
  ])
  func theCurrentVersionIsTheSchema(format: String, codes: [String]) throws {
    let call = "NSPredicate(format: \"\(format)\", argumentArray: values)"
    let shell = try project(["A.swift": "func f() { let r = BookMO.fetchRequest(); r.predicate = \(call) }"])
    #expect(try shell.check().diagnostics.map(\.code) == codes)
  }

  @Test func aPredicateWithNoKnownEntityIsNotHeldToTheModel() throws {
    let source = """
      func f() { let r = BookMO.fetchRequest(); let p = NSPredicate(format: "isOpen == YES"); windows.filter(p) }
      func g() { var r = BookMO.fetchRequest(); r = other(); r.predicate = NSPredicate(format: "isOpen == YES") }
      func i() { let r = c ? BookMO.fetchRequest() : Other.fetchRequest(); r.predicate = NSPredicate(format: "isOpen == YES") }
      func h() { let r = NSFetchRequest(entityName: "Window"); r.predicate = NSPredicate(format: "isOpen == YES") }
      """
    let outcome = try project(["A.swift": source]).run("wherefore check A.swift --schema M.xcdatamodeld --strict")
    #expect(
      outcome.status == 0 && outcome.errors.hasPrefix("Checked 4 queries")
        && outcome.errors.hasSuffix("known for 0.\n"), "\(outcome.output)")
  }

  @Test(arguments: [String.Encoding.utf8, .utf16], ["\n", "\r\n"])
  func theModelsOwnPredicatesAreCheckedHoweverItIsSaved(encoding: String.Encoding, lineEnd: String) throws {
    let extra = """
      <fetchRequest name="Long" entity="Book" predicateString="pages &gt; $LEAST AND titel == &quot;x&quot;"/>
      <fetchRequest name="All" entity="Book"/><fetchRequest name="No" entity="Book" predicateString='a NOT IN b'/>
      """
    let shell = try project()
    let text = (encoding == .utf8 ? "\u{FEFF}" : "") + Self.model(extra: extra).replacing("\n", with: lineEnd)
    try shell.write(try #require(text.data(using: encoding)), to: "M.xcdatamodeld/V2.xcdatamodel/contents")
    let found = try shell.check().diagnostics.map { "\($0.line ?? 0):\($0.column ?? 0) \($0.code)" }
    #expect(found == ["14:82 unknown-key", "15:98 misplaced-not"])
  }

  @Test(arguments: [
    ("V2.xcdatamodel/contents", "<model><entity></model>"), (".xccurrentversion", "<plist/>"),
    ("V2.xcdatamodel/contents", #"<!DOCTYPE model [<!ENTITY a "b">]><model/>"#), ("V2.xcdatamodel/contents", ""),
  ])
  func aModelThatCannotBeReadIsReported(file: String, text: String) throws {
    let shell = try project(["M.xcdatamodeld/" + file: text])
    #expect(try shell.check().diagnostics.map(\.code) == ["invalid-schema"])
    #expect(try shell.run("wherefore check --query 'a == 1' --schema M.xcdatamodeld").status == 1)
  }
}
