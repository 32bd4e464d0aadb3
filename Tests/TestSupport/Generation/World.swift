import Wherefore

/// Objects of a few classes, with the join rows of their relations, and perhaps a schema that they keep to.
package struct World: Sendable {
  package static let classNames = ["Item", "Owner"]
  package static let keys = ["a", "b", "c", "d", "e", "f"]
  package static let now = Timestamp(milliseconds: 1_717_200_000_000)

  package var objects: [String: [QueryObject]]
  package var catalog: SchemaCatalog?
  package var clock = World.now
  /// The classes whose rows a restricted query reads only if their `tenant` is the viewer.
  package var ruledClasses: Set<String> = []
  /// The classes whose permissions let only the `user` of a row read it.
  package var ownedClasses: Set<String> = []
  /// The classes in which the key `e` is protected.
  package var protectedClasses: Set<String> = []

  package init(objects: [String: [QueryObject]], catalog: SchemaCatalog? = nil) {
    (self.objects, self.catalog) = (objects, catalog)
  }

  /// Without a schema, any key may hold anything, and only its marks show that one is a Relation.
  package init(hasSchema: Bool, random: inout SeededRandom) throws {
    self.init(objects: [:])
    var classes = Dictionary(uniqueKeysWithValues: Self.classNames.map { ($0, Self.fields(random: &random)) })
    for (className, count) in zip(Self.classNames, [12, 5]) {
      let fields = classes[className]?.filter { hasSchema || $0.value.isRelation } ?? [:]
      objects[className] = (0..<count).map { Self.object(Self.id($0, in: className), fields: fields, random: &random) }
      for key in Self.keys {
        guard case .relation(let target) = fields[key] else { continue }
        let links: [QueryObject] = random.some(0...14) {
          [
            "owningId": .string($0.pointer(to: className).objectId),
            "relatedId": .string($0.pointer(to: target).objectId),
          ]
        }
        objects["_Join:\(key):\(className)"] = links.uniqued()
      }
      classes[className]?["tenant"] = .string
      classes[className]?["user"] = .pointer(to: "_User")
      guard hasSchema else { continue }
      if random.chance(50) { ruledClasses.insert(className) }
      if random.chance(20) { ownedClasses.insert(className) }
      if random.chance(20) { protectedClasses.insert(className) }
    }
    if hasSchema { catalog = try addingPermissions(to: SchemaCatalog(classes)) }
  }

  private func addingPermissions(to catalog: SchemaCatalog) throws -> SchemaCatalog {
    let described = try QueryValue(json: catalog.json).children.compactMap(\.object).map { entry in
      var entry = entry
      let name = entry["className"]?.string ?? ""
      entry["classLevelPermissions"] = [
        "find": ownedClasses.contains(name) ? ["pointerFields": ["user"]] : ["*": true],
        "protectedFields": ["*": protectedClasses.contains(name) ? ["e"] : []],
      ]
      return entry
    }
    return try SchemaCatalog(json: described.queryValue.json)
  }

  /// A policy with the world's row rules, which allows every operator and the listed keys.
  package func policy(keys: [String]) throws -> AccessPolicy? {
    let json: QueryObject = [
      "keys": Dictionary(uniqueKeysWithValues: Self.classNames.map { ($0, keys) }).queryValue,
      "rows": Dictionary(uniqueKeysWithValues: ruledClasses.map { ($0, "tenant == $viewer") }).queryValue,
      "operators": AccessPolicy.Operator.allCases.map(\.rawValue).queryValue, "maximumLimit": .null,
    ]
    return try catalog.map { try AccessPolicy(json: json.json, catalog: $0) }
  }

  /// The same objects, with about half of their pointers replaced by copies of the objects that they lead to.
  package var withIncludedObjects: [String: [QueryObject]] {
    func including(_ value: QueryValue, depth: Int) -> QueryValue {
      if let elements = value.array { return .array(elements.map { including($0, depth: depth) }) }
      if let object = value.object {
        return .object(QueryObject(object.map { ($0.key, including($0.value, depth: depth)) }))
      }
      guard depth > 0, let pointer = value.pointer, pointer.objectId.utf8.last?.isMultiple(of: 2) == true,
        var target = objects[pointer.className]?.first(where: { $0.objectId == pointer.objectId })
      else { return value }
      target["__type"] = "Object"
      target["className"] = .string(pointer.className)
      return including(.object(target), depth: depth - 1)
    }
    return objects.mapValues { $0.compactMap { including(.object($0), depth: 2).object } }
  }

  /// The world's schema and its clock.
  package var options: CompileOptions { CompileOptions(catalog: catalog, now: clock).silent }

  package func type(of key: String, in className: String) -> FieldType? {
    catalog?.type(of: ExactString(key), in: className)
  }

  static func id(_ number: Int, in className: String) -> String { className.prefix(1).lowercased() + String(number) }

  private static func fields(random: inout SeededRandom) -> [String: FieldType] {
    let common: [FieldType] = [
      .number, .number, .string, .string, .array, .array, .object, .boolean, .date, .pointer(to: "Owner"),
      .relation(to: "Owner"), .pointers(to: "Owner"),
    ]
    let rare: [FieldType] = [
      .geoPoint, .geoPoint, .polygon, .bytes, .file, .relation(to: "Item"), .pointer(to: "Item"), .pointers(to: "Item"),
    ]
    return Dictionary(uniqueKeysWithValues: keys.map { ($0, random.pick(random.chance(80) ? common : rare)) })
  }

  package static func object(_ id: String, fields: [String: FieldType], random: inout SeededRandom) -> QueryObject {
    var object: QueryObject = ["objectId": .string(id), "createdAt": .string(random.date().description)]
    for key in keys where fields[key]?.isRelation == true || random.chance(85) {
      switch fields[key] {
      case nil: object[key] = random.anyValue()
      case .relation(let target): object[key] = ["__type": "Relation", "className": .string(target)]
      case _ where random.chance(10): object[key] = .null
      case .pointer(let target): object[key] = .pointer(random.pointer(to: target))
      case .pointers(let target): object[key] = .array(random.some(0...3) { .pointer($0.pointer(to: target)) })
      case let type?: object[key] = random.value(of: type.valueType)
      }
    }
    if random.chance(85) { object["tenant"] = random.pick(["u1", "u1", "u2"]) }
    if random.chance(85) {
      object["user"] = .pointer(ObjectPointer(className: "_User", objectId: random.pick(["u1", "u1", "u2"])))
    }
    if random.chance(30) {
      object["ACL"] = .object(
        QueryObject(
          random.some(0...2) {
            ($0.pick(["*", "u1", "u2", "role:Staff"]), [$0.pick(["read", "read", "write"]): true])
          }))
    }
    return object
  }
}
