import Foundation
import Testing
import Wherefore

/// What the store is told to write for a model.
@Suite struct SavedPropertyTests {
  struct Address: Codable { var street = "A" }

  /// Each key with its value, after checking that the keys are those given without an instance.
  private func saved<Model: QueryableFields>(_ model: Model) throws -> [String] {
    let properties = try Model.fieldTable.properties(of: model)
    #expect(try Set(Model.fieldTable.savedProperties().map(\.key)) == Set(properties.map(\.key)))
    return properties.map { "\($0.key.text)=\($0.value)" }
  }

  @Test func whatQueryFieldsLeaveOutIsSavedToo() throws {
    struct Person: Codable, QueryableFields {
      var name = "Kim"
      var age: Int?
      var address = Address()

      static let queryFields: FieldMap<Person> = [\.name: "name"]
    }
    #expect(try saved(Person()) == ["name=Kim", "age=nil", #"address=Address(street: "A")"#])
    #expect(try Person.fieldTable.savedProperties().map { "\($0.type)" } == ["String", "Optional<Int>", "Address"])
  }

  @Test func aDerivedModelSavesWhatQueriesCannotRead() throws {
    struct Person: Codable, QueryableFields {
      var address: Address?
      var nickname: String? = "K"
    }
    #expect(try saved(Person()) == [#"nickname=Optional("K")"#, "address=nil"])
  }

  @Test func aModelIsSavedAsItEncodesItself() throws {
    struct Price: Codable, QueryableFields {
      var amount = 2
      var note: String?

      enum CodingKeys: CodingKey { case amount, note }

      static let queryFields: FieldMap<Price> = [\.amount: "amount"]

      func encode(to encoder: any Encoder) throws {
        var container = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(amount * 100, forKey: .amount)
        if let note { try container.encode(note, forKey: .note) }
      }
    }
    #expect(try saved(Price()) == ["amount=200", "note=nil"])
  }

  @Test func aModelThatOnlyDecodesOrDoesNotCodeIsSaved() throws {
    struct Reading: Decodable, QueryableFields {
      var a = 1
      var b = 2

      static let queryFields: FieldMap<Reading> = [\.a: "a"]
    }
    struct Plain: QueryableFields {
      var a = 1
      var b = 2

      static let queryFields: FieldMap<Plain> = [\.a: "a"]
    }
    #expect(try saved(Reading()) == ["a=1", "b=2"] && saved(Plain()) == ["a=1"])
  }

  @Test func aKeyThatCannotBeWorkedOutIsNotDropped() {
    struct Nested: Encodable, QueryableFields {
      var a = 1

      enum CodingKeys: CodingKey { case a, box }

      static let queryFields: FieldMap<Nested> = [:]

      func encode(to encoder: any Encoder) throws {
        var container = encoder.container(keyedBy: CodingKeys.self)
        var box = container.nestedContainer(keyedBy: CodingKeys.self, forKey: .box)
        try box.encode(a, forKey: .a)
      }
    }
    struct Skipping: Encodable, QueryableFields {
      var note: String?

      static let queryFields: FieldMap<Skipping> = [:]

      func encode(to encoder: any Encoder) throws { try (note.map { ["note": $0] } ?? [:]).encode(to: encoder) }
    }
    #expect(errorCode { try Nested.fieldTable.properties(of: Nested()) } == "unmapped-key-path")
    #expect(errorCode { try Skipping.fieldTable.properties(of: Skipping()) } == "unmapped-key-path")
  }
}
