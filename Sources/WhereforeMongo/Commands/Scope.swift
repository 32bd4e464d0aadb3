import WhereforeCore

/// The pipeline over one collection, as it is being written, with the other objects that its paths need.
///
/// For `team.coach.name`, each player gets its team in one scratch field and that team's coach in another. They lie
/// side by side, so no path makes `$lookup`s nest.
final class Scope {
  private enum Step {
    case stage(MongoValue)
    /// It is written last, once every key that is read from its objects is known.
    case lookup(Lookup)
  }

  /// What makes two lookups the same.
  struct Need: Hashable {
    let source: PointerSource
    /// Nil for the join rows of a Relation.
    let operation: Access.Operation?
    let access: Access?
  }

  let context: MongoContext
  let className: String
  /// The fields that the pipeline has added to each document.
  private(set) var scratchFields: [String] = []
  /// How many times an expression has read looked-up objects.
  private(set) var reads = 0
  private var steps: [Step] = []
  private var lookups: [Need: Lookup] = [:]

  init(_ className: String, in context: MongoContext) {
    self.className = className
    self.context = context
  }

  var row: Row { Row(className: className) }
  var hasStages: Bool { !steps.isEmpty }
  /// Once this is false the command will be refused, and writing more of it would only take time.
  var hasRoom: Bool { steps.count <= CommandLimits.stages }

  var stages: [MongoValue] {
    steps.flatMap { step in
      switch step {
      case .stage(let stage): [stage]
      case .lookup(let lookup): lookup.stages
      }
    }
  }

  func add(_ stage: MongoValue) { steps.append(.stage(stage)) }

  func add(matching filter: Filter) {
    if filter.truth != true { add(["$match": filter.document]) }
  }

  func newScratchField() -> String {
    let name = context.freshName("__wherefore")
    scratchFields.append(name)
    return name
  }

  /// The objects that some pointers lead to, as far as the viewer may read them.
  func objects(from source: PointerSource, access: Access?, for operation: Access.Operation) -> Lookup {
    lookup(Need(source: source, operation: operation, access: access)) {
      let ids = ids(in: source)
      let query = ResolvedQuery(className: source.target, filter: .constant(true), access: access, operation: operation)
      let visible = MatchWriter(context: context).matches(of: query).stages
      return Lookup(
        into: newScratchField(), from: context.collection(of: source.target), where: "_id", isAmong: ids, then: visible)
    }
  }

  /// The join rows of a Relation.
  func links(of source: PointerSource) -> Lookup {
    lookup(Need(source: source, operation: nil, access: nil)) {
      let join = JoinClass(key: source.key.text, owner: source.holderClass)
      let owners = source.holder?.objects.field("_id") ?? "$_id"
      let links = Lookup(
        into: newScratchField(), from: context.collection(of: join.name), where: "owningId", isAmong: owners)
      links.read("relatedId")
      return links
    }
  }

  private func lookup(_ need: Need, make: () -> Lookup) -> Lookup {
    reads += 1
    if let known = lookups[need] { return known }
    let lookup = make()
    lookups[need] = lookup
    steps.append(.lookup(lookup))
    return lookup
  }

  /// The ids of all the pointers that a source has for one document.
  private func ids(in source: PointerSource) -> MongoValue {
    guard let field = context.field(source.key, of: source.holderClass) else { return [] }
    if field.type?.isRelation == true { return links(of: source).objects.field("relatedId") }
    func held(by row: Row) -> MongoValue {
      let stored = row.value(of: field.name)
      if case .pointer = field.form { return [.id(inStoredPointer: stored, to: source.target)] }
      var values = opened([stored])
      for key in source.below { values = opened(context.map(values) { $0.field(key) }) }
      let className = MongoValue(literal: .string(source.target))
      return context.map(context.filter(values) { $0.field("className").equals(className) }) { $0.field("objectId") }
    }
    guard let holder = source.holder else { return held(by: row) }
    return .joined(
      context.map(holder.objects) { held(by: Row(className: source.holderClass, document: $0, lookups: [holder])) })
  }

  /// Some values, with each array among them replaced by its elements.
  private func opened(_ values: MongoValue) -> MongoValue {
    .joined(context.map(values) { .when(.op("$isArray", $0), $0, else: [$0]) })
  }
}

extension MongoValue {
  /// The `t01` of `Team$t01`.
  static func id(inStoredPointer text: MongoValue, to className: String) -> MongoValue {
    op("$substrBytes", text, .integer(Int64(className.utf8.count + 1)), -1)
  }
}
