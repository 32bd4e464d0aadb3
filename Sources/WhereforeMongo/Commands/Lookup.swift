import WhereforeCore

/// Other documents that are fetched into a scratch field of each document, with only the fields that are read.
final class Lookup {
  private let scratchField: String
  private let collection: MongoValue
  private let foreignField: String
  private let ids: MongoValue
  private let pipeline: [MongoValue]
  private var fields: Set<ExactString>

  init(
    into scratchField: String, from collection: MongoValue, where foreignField: String, isAmong ids: MongoValue,
    then pipeline: [MongoValue] = []
  ) {
    self.scratchField = scratchField
    self.collection = collection
    self.foreignField = foreignField
    self.ids = ids
    self.pipeline = pipeline
    fields = [ExactString(foreignField)]
  }

  /// The array of the documents that were found.
  var objects: MongoValue { .string("$" + scratchField) }

  func read(_ field: String) { fields.insert(ExactString(field)) }

  var stages: [MongoValue] {
    let projection = MongoValue.document(fields.inOrder().map { MongoValue.Field($0.text, 1) })
    // With `localField`, the other collection is searched by its index, and only on the shards that have those ids.
    let lookup: MongoValue = [
      "from": collection, "localField": .string(scratchField), "foreignField": .string(foreignField),
      "pipeline": .array(pipeline + [["$project": projection]]), "as": .string(scratchField),
    ]
    return [["$set": [scratchField: ids]], ["$lookup": lookup]]
  }
}

extension Lookup: Hashable {
  static func == (left: Lookup, right: Lookup) -> Bool { left === right }

  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

/// A field that pointers come from, which says what to look up: `coach` of the teams that were found.
struct PointerSource: Hashable {
  /// The objects that have the field. Nil for the document itself.
  let holder: Lookup?
  let holderClass: String
  let key: ExactString
  /// The embedded keys that lead on from the field to the pointers: `ref` for `meta.ref`.
  let below: [ExactString]
  /// The class that the pointers lead to.
  let target: String
}

/// A stored document in an expression: the one that is being tested, or one that was looked up.
struct Row {
  let className: String
  /// The variable that holds it. Nil for the document that is being tested.
  var document: MongoValue?
  /// The lookups that it may come from.
  var lookups: [Lookup] = []

  func value(of field: String) -> MongoValue {
    for lookup in lookups { lookup.read(field) }
    return document?.field(ExactString(field)) ?? .string("$" + field)
  }

  func sources(of key: ExactString, below: [ExactString] = [], leadingTo target: String) -> [PointerSource] {
    let holders: [Lookup?] = document == nil ? [nil] : lookups
    return holders.map { PointerSource(holder: $0, holderClass: className, key: key, below: below, target: target) }
  }
}
