import Testing
import Wherefore
import WhereforeTestSupport

/// Faults that the fuzzers found.
@Suite struct RegressionTests {
  @Test func aPointerThatIsComputedHasNoOrderEvenAgainstAnId() throws {
    let options = CompileOptions(catalog: SchemaCatalog(["A": ["p": .pointer(to: "A")]]))
    let row: QueryObject = ["p": .pointer(ObjectPointer(className: "A", objectId: "b"))]
    #expect(try ObjectQuery("A").where(Condition(format: "p >= 'a'")).matcher(options: options).matches(row))
    #expect(try !ObjectQuery("A").where(Condition(format: "ANY p >= 'a'")).matcher(options: options).matches(row))
  }

  @Test(arguments: ["SELF.a.1 == SELF.b", "a.1.intValue == nil", "o.a.0.n == SELF.b"])
  func anIndexIntoAnEmptyArrayIsNilInAFile(format: String) throws {
    let shell = try Shell(files: ["A.json": #"{"a":[],"o":{"a":[]}}"#])
    #expect(try shell.run("wherefore filter '\(format)' A.json --count 2>/dev/null").output == "1\n")
  }
}
