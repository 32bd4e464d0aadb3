import Testing
import WhereforeLint

/// What the check makes of formats that are more than one literal, and of their arguments.
@Suite struct FormatReadingTests {
  private func codes(_ source: String, in name: String = "App.swift") throws -> [String] {
    let report = try report(on: source, named: name)
    return report.diagnostics.map(\.code) + Array(repeating: "unread", count: report.unreadCount)
  }

  @Test(arguments: [
    #"let f = "a NOT IN %@"; NSPredicate(format: f, x); NSPredicate(format: f, y)"#,
    #"enum F { static let f = "a NOT" + " IN %@" }; NSPredicate(format: F.f, x)"#,
    #"class A { private var f: String { "a NOT IN %@" } }; extension A { func g() { NSPredicate(format: self.f, x) } }"#,
    #"NSPredicate(format: flag ? "a IN %@" : "a NOT IN %@", x)"#, #"NSPredicate(format: "\(Keys.a) NOT IN %@", x)"#,
    #"NSPredicate(format: String(format: "a NOT IN {%d}", x))"#,
    #"class P: NSPredicate { init() { super.init(format: "a NOT IN b") } }"#,
    #"func f() -> NSPredicate? { if x { return .init(format: "a NOT IN b") } }"#,
    #"NSCompoundPredicate(orPredicateWithSubpredicates: [p, .init(format: "a NOT IN b")])"#,
    "import RealmSwift\n" + #"dogs.filter("a NOT IN b").filter(isOld).filter("0123".contains).filter(where: "(")"#,
    "#if false\nx\n#else\n" + #"NSPredicate(format: "a NOT IN b")"# + "\n#endif",
    "#if false || DEBUG\n" + #"NSPredicate(format: "a NOT IN b")"# + "\n#endif",
  ])
  func aMistakeInSwiftIsFoundOnce(source: String) throws { #expect(try codes(source) == ["misplaced-not"]) }

  @Test(arguments: [
    "#define F @\"a NOT IN %@\"\n[NSPredicate predicateWithFormat:F, x];",
    #"static NSString *const F = @"a NOT IN %@"; void f() { [NSPredicate predicateWithFormat:F, x]; }"#,
    #"void f() { NSString *s = [NSString stringWithFormat:@"a NOT IN {%d}", n]; [NSPredicate predicateWithFormat:s]; }"#,
    "#import <Realm/Realm.h>\n" + #"[Dog objectsInRealm:realm where:@"a NOT IN b"];"#,
  ])
  func aMistakeInObjectiveCIsFound(source: String) throws { #expect(try codes(source, in: "A.m") == ["misplaced-not"]) }

  @Test(arguments: [
    #"NSPredicate(format: "a == " + typed)"#, #"NSPredicate(format: "a == 'x, \(typed)'")"#,
    #"let key = "a"; func f(key: String) { NSPredicate(format: "\(key) == 1") }"#,
    #"let v = "a"; list.map { v in NSPredicate(format: "a == '\(v)'") }"#,
    #"let v = "a"; func f() { for (i, v) in list { NSPredicate(format: "a == '\(v)'") } }"#,
    #"let v = "a"; func f() { guard let v = typed else { return }; NSPredicate(format: "a == '\(v)'") }"#,
    #"func f() { let v = "a" }; func g() { NSPredicate(format: "a == '\(v)'") }"#,
    #"let any = words.map { "a == '\($0)'" }.joined(separator: " OR "); NSPredicate(format: "b == 1 AND (\(any))")"#,
    #"var v = "a"; v = typed; NSPredicate(format: "a == '\(v)'")"#,
    #"let f = "a == '\(typed)'"; NSPredicate(format: f)"#, #"NSPredicate(format: "a == '\(apiKey)'")"#,
    #"NSPredicate(format: "a == '\(Settings.shared.name)'")"#, #"NSPredicate(format: "a == \(typed ?? "1")")"#,
  ])
  func aSplicedValueIsAFinding(source: String) throws {
    #expect(try codes(source).filter { $0 != "unread" } == ["interpolated-format"])
  }

  @Test(arguments: [
    #"NSPredicate(format: "a > \(12) AND b == \(-1) AND c == \(list.count) AND d == \(Int(x))")"#,
    #"func f(id: Int64) { NSPredicate(format: "id == \(id)") }"#, #"NSPredicate(format: "a == 1 AND " + clause)"#,
    #"NSPredicate(format: "\(TitleKey) != \(Kind.book.rawValue) AND \(Book.Keys.year).x > 1")"#,
    #"func f(keyPath: String) { NSPredicate(format: "\(keyPath) == %@", x) }"#,
    #"let any = words.map { _ in "a == %@" }.joined(separator: " OR "); NSPredicate(format: "b == 1 AND (\(any))", argumentArray: words)"#,
    #"NSPredicate(format: "name CONTAINS[cd] ''")"#,
    #"let op = isNew ? ">" : "<"; NSPredicate(format: "a \(op) %@", x)"#,
    #"NSPredicate(format: "a == 1\(isAll ? "" : " AND b == %@")", x)"#,
    ##"NSPredicate(format: #"a MATCHES '\\p{InGreek}\\N{DIGIT ONE}' OR b MATCHES '(?w)a'"#)"##,
    #"NSPredicate(format: "a.owner != SELF")"#, "import XCTest\n" + #"NSPredicate(format: "a == '\(label)'")"#,
    #"NSPredicate(format: "a == %@ AND b == %@", argumentArray: [12, true])"#,
    #"NSPredicate(format: "a == %d AND b == %f AND c == %@ AND d == %@", true, 1.5, 12 as NSNumber, "s")"#,
    #"let n = 1; list.map { (n: NSNumber) in NSPredicate(format: "a == %@", n) }"#,
    "import RealmSwift\n" + #"dogs.filter("age == %@ AND @links.@count > 0", 12)"#,
  ])
  func whatIsHarmlessIsReadAndDrawsNothing(source: String) throws {
    #expect(try codes(source) == [])
    #expect(try report(on: source).queryCount == 1)
  }

  @Test(arguments: [
    ("%@", "true", "swift"), ("%@", "1.5", "swift"), ("%d", #""7""#, "swift"), ("%f", "7", "swift"),
    ("%d", "1.5", "swift"),
    ("%K", "7", "swift"), ("%@", "count", "swift"), ("%@", "NO", "m"), ("%@", #""text""#, "m"), ("%d", "@(7)", "m"),
    ("%d", "@YES", "m"), ("%@", "count", "m"),
  ])
  func anArgumentOfTheWrongTypeIsAnError(specifier: String, argument: String, language: String) throws {
    let source =
      language == "swift"
      ? "func f(count: Int) { NSPredicate(format: \"a == \(specifier)\", \(argument)) }"
      : "- (void)f:(NSInteger)count { [NSPredicate predicateWithFormat:@\"a == \(specifier)\", \(argument)]; }"
    #expect(try codes(source, in: "A." + language) == ["unsuitable-argument"])
  }

  @Test(arguments: [
    "#if false\n#if DEBUG\n#endif\nCALL\n#endif", "#if DEBUG && false\nCALL\n#endif", "#if true\n#else\nCALL\n#endif",
    "#if DEBUG\n#elseif false\nCALL\n#else\n#endif", #"dogs.filter("(")"#,
    "import RealmSwift\n" + #"model.filter("hello world")"#, "#if false && os(iOS)\nCALL\n#endif",
    #"extension String { init(n: Int) { self.init(format: "%d (", n) } }; let predicate = NSPredicate(value: true)"#,
  ])
  func whatIsNotCompiledAsAPredicateIsPassedOver(source: String) throws {
    #expect(try report(on: source.replacing("CALL", with: #"NSPredicate(format: "(")"#)).queryCount == 0)
  }

  @Test(arguments: [
    #"NSMutableString *s = [NSMutableString stringWithFormat:@"("]; [self fill:s]; [NSPredicate predicateWithFormat:s];"#,
    #"NSString *s = @"("; s = other; [NSPredicate predicateWithFormat:s];"#,
    #"NSString *s = @"("; - (void)f:(NSString *)s { [NSPredicate predicateWithFormat:s]; }"#,
  ])
  func aVariableIsNotTakenForItsFirstValue(source: String) throws {
    #expect(try codes(source, in: "A.m") == ["unread"])
  }

  @Test(arguments: [
    #"struct A { enum Keys { static let f = "(" } }; NSPredicate(format: Book.Keys.f)"#,
    #"struct A { enum Keys { static let f = "(" } }; NSPredicate(format: Keys.f)"#,
    #"class A { var f: String { "" }; func g() { NSPredicate(format: f) } }"#,
    "func g() {\n#if DEBUG\nlet f = a\n#else\nlet f = \"(\"\n#endif\nNSPredicate(format: f) }",
    "func g() { switch k {\ncase .a: let f = \"(\"\ncase .b: NSPredicate(format: f) } }",
    #"let f = "("; func g() { let e = 1, f = h(); NSPredicate(format: f) }"#,
    #"let f = "("; func g() { if case let Kind.Inner.remote(.a, .b(f)) = k { NSPredicate(format: f) } }"#,
    #"let f = "("; run { [f = other] in NSPredicate(format: f) }"#,
    #"NSPredicate(format: (d ? "(" : "") + "a == 1" + (!d ? "" : ")"))"#,
  ])
  func aConstantOfAnotherScopeOrBranchIsNotUsed(source: String) throws { #expect(try codes(source) == ["unread"]) }

  @Test func invalidICUAndMistypedOperatorsAreStillFound() throws {
    #expect(try codes(#"NSPredicate(format: "a MATCHES '[a'")"#) == ["invalid-regex"])
    #expect(try codes(#"NSPredicate(format: "a.@average.b > 1")"#) == ["unknown-function"])
  }

  @Test func constantsThatDoubleOrLoopEndQuickly() throws {
    let doubling = (1...14).map { "let c\($0) = " + Array(repeating: "c\($0 - 1)", count: 9).joined(separator: " + ") }
    let source = "let c0 = \"a == 1 OR \"\n" + doubling.joined(separator: "\n")
    #expect(
      try codes(source + "\nNSPredicate(format: c14)\nlet x = y\nlet y = x\nNSPredicate(format: x)") == [
        "unread", "unread",
      ])
  }
}
