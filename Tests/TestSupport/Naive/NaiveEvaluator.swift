import Foundation
import Wherefore

/// Answers a query by walking its tree for each object, as slowly and plainly as the semantics can be written.
/// It shares no rule with the resolver or any back end, so that agreeing with it means something.
package final class NaiveEvaluator {
  package struct Unsupported: Error {}

  /// The object in hand, and the elements that SUBQUERY variables name.
  struct Place {
    let className: String
    let object: QueryValue
    var variables: [String: QueryValue] = [:]
    var types: [String: FieldType] = [:]
  }

  let world: World
  let viewer: Viewer
  /// Whether the query is restricted, so that the world's row rules hold.
  private let appliesRules: Bool
  /// Remembered only so that nested sub-queries finish.
  private var selections: [Constraint: [QueryValue]] = [:]
  private var classes: [String: [QueryObject]] = [:]

  package init(_ world: World, viewer: Viewer = .ignoringACLs, appliesRules: Bool = false) {
    self.world = world
    self.viewer = viewer
    self.appliesRules = appliesRules
  }

  var seesEverything: Bool { viewer.ignoresACLs && !appliesRules }

  /// In the query's order, or else in that of the world.
  package func ids(_ query: ObjectQuery) throws -> [String] { try objects(query).compactMap(\.objectId) }

  func objects(_ query: ObjectQuery) throws -> [QueryObject] {

    var found = try visible(query.className).filter {
      try holds(query.condition.node, at: Place(className: query.className, object: .object($0)))
    }
    if query.shape.order.isEmpty, let (key, center) = query.condition.node.firstNear {
      func distance(_ object: QueryObject) -> Double {
        locate(key, at: Place(className: query.className, object: .object(object))).candidates.compactMap { $0?.point }
          .map { NaiveGeo.angle($0, center) }.min() ?? .infinity
      }
      found.sort { distance($0) < distance($1) }
    }
    for key in query.shape.order.reversed() {
      let keys = key.path.keys.map(\.text)
      found = NaiveOrder.sorted(
        found, by: keys, descending: key.isDescending, options: key.options,
        start: { field(keys, of: $0, in: query.className, .readable) },
        read: reader(.readable))
    }
    return Array(found.dropFirst(query.skipCount).prefix(query.limitCount ?? .max))
  }

  package func visible(_ className: String) -> [QueryObject] {
    classes[className] = classes[className] ?? readable(className)
    return classes[className] ?? []
  }

  private func readable(_ className: String) -> [QueryObject] {
    let all = (world.objects[className] ?? []).map { object in
      var object = object
      for key in ["createdAt", "updatedAt"] {
        if let date = object[key]?.string.flatMap(Timestamp.init(iso8601:)) { object[key] = .date(date) }
      }
      return object
    }
    let user = viewer.userId.map(QueryValue.string)
    let allowed = all.filter {
      !appliesRules || !world.ruledClasses.contains(className) || user != nil && $0["tenant"] == user
    }
    guard !viewer.ignoresACLs else { return allowed }
    let readers = ["*"] + (viewer.userId.map { [$0] } ?? []) + viewer.roles.map { "role:" + $0 }
    return allowed.filter { object in
      if world.ownedClasses.contains(className), user == nil || object["user"]?.pointer?.objectId != viewer.userId {
        return false
      }
      guard let acl = object["ACL"]?.object else { return true }
      return readers.contains { acl[$0]?.object?["read"] == true }
    }
  }

  func holds(_ node: Node, at place: Place) throws -> Bool {
    switch node {
    case .constant(let truth): return truth
    case .all(let nodes): return try nodes.allSatisfy { try holds($0, at: place) }
    case .any(let nodes): return try nodes.contains { try holds($0, at: place) }
    case .not(let node): return try !holds(node, at: place)
    case .comparison(let comparison): return try holds(comparison, at: place)
    case .constraint(let key, let constraint, _):
      guard key.accessors.isEmpty else { throw Unsupported() }
      let field = locate(key, at: place).tested(naming: constraint.isSubquery)
      // Inside a computed array, a null here may stand for a key that was missing.
      if constraint == .exists, key.variable != nil, field.found.contains(where: { $0.isIndexed && $0.value == .null })
      {
        throw Unsupported()
      }
      return try holds(constraint, on: field)
    case .related(let owner, let key, _):
      let isOpen = viewer.ignoresACLs && !(appliesRules && world.ruledClasses.contains(owner.className))
      guard isOpen || target(of: owner) != nil else { return false }
      return members(of: owner.objectId, in: owner.className, key: key.text).contains {
        .string($0) == place.object.object?["objectId"]
      }
    case .invalid(let error): throw error
    }
  }

  private func holds(_ constraint: Constraint, on field: Location) throws -> Bool {
    let points = field.candidates.compactMap { $0?.point }
    switch constraint {
    case .exists: return field.found.contains { $0.value != nil }
    case .regex(let pattern):
      return try field.candidates.compactMap { $0?.string }.contains { try NaiveText.finds(pattern, in: $0) }
    case .containedBy(let allowed):
      let elements = field.found.flatMap {
        $0.value?.array ?? ($0.isPastArray && $0.value != nil ? [$0.value ?? .null] : [])
      }
      return elements.allSatisfy(
        allowed.map { field.type?.naiveElement?.reading($0, isTimestamp: field.isTimestamp) ?? $0 }.contains)
    case .near(let center, let radius): return points.contains { NaiveGeo.angle($0, center) <= radius?.radians ?? 4 }
    case .within(let region): return points.contains { NaiveGeo.region(region, holds: $0) }
    case .encloses(let point):
      return try field.candidates.contains {
        if case .polygon(let ring) = $0 { try NaiveGeo.ring(ring, holds: point) } else { false }
      }
    case .inQuery(let query, let key):
      let values =
        try selections[constraint]
        ?? objects(query).flatMap { object -> [QueryValue] in
          guard let key else {
            return [.pointer(ObjectPointer(className: query.className, objectId: object.objectId ?? ""))]
          }
          let value = try self.value(
            .key(KeyReference(key)), at: Place(className: query.className, object: .object(object)))
          return value.array ?? [value]
        }
      selections[constraint] = values
      if field.key.isRow { throw Unsupported() }
      let pointer = (field.type ?? field.ownType)?.targetClass.map(FieldType.pointer)
      let wanted = values.map { pointer?.reading($0) ?? $0 }
      return field.candidates.contains { wanted.contains($0 ?? .null) }
    case .search: throw Unsupported()
    }
  }
}

extension Node {
  fileprivate var firstNear: (KeyReference, Coordinate)? {
    if case .all(let nodes) = self { return nodes.compactMap(\.firstNear).first }
    return if case .constraint(let key, .near(let center, _), _) = self { (key, center) } else { nil }
  }
}

extension Constraint {
  fileprivate var isSubquery: Bool { if case .inQuery = self { true } else { false } }
}
