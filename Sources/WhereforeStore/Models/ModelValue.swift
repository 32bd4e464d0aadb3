import Wherefore

/// What a model's property holds, with what saving needs and a `QueryValue` forgets: which keys the model maps, which
/// of them are nil, and the models behind its pointers.
indirect enum ModelValue: Sendable {
  case unset
  /// A value with no model inside. Its type tells whether what is stored reads as the same.
  case plain(QueryValue, Any.Type)
  /// `isComplete` for a dictionary, which has no keys but these.
  case fields([(key: ExactString, value: ModelValue)], isComplete: Bool)
  case array([ModelValue], isOrdered: Bool)
  /// With no object where the model is one of those that hold it.
  case held(ObjectPointer, ModelObject?)

  /// With pointers for the held models, or with the models as included objects.
  func value(includingModels: Bool = false) -> QueryValue? {
    switch self {
    case .unset: return nil
    case .plain(let value, _): return value
    case .fields(let fields, _):
      return .object(
        QueryObject(
          fields.compactMap { key, field in field.value(includingModels: includingModels).map { (key.text, $0) } }))
    case .array(let elements, _): return .array(elements.map { $0.value(includingModels: includingModels) ?? .null })
    case .held(let pointer, let model):
      guard includingModels, let model, model.isFetched else { return .pointer(pointer) }
      let tags: QueryObject = ["__type": "Object", "className": .string(pointer.className)]
      return .object(tags.overwritten(by: model.object(includingModels: true)))
    }
  }

  /// Every key that it sets or unsets.
  var keys: EditedKeys {
    guard case .fields(let fields, isComplete: false) = self else { return .whole }
    return .below(Dictionary(fields.map { ($0.key, $0.value.keys) }) { $1 })
  }
}

/// One model that stands for an object of a class.
struct ModelObject: Sendable {
  let pointer: ObjectPointer
  let fields: [(key: ExactString, value: ModelValue)]
  /// For a held model that may have been decoded from a bare pointer, the keys in which it differs from such a one.
  var keysBeyondPointer: Set<ExactString>?

  var isFetched: Bool { pointer.objectId.isEmpty || pointer.isLocal || keysBeyondPointer?.isEmpty != true }

  func object(includingModels: Bool = false) -> QueryObject {
    ModelValue.fields(fields, isComplete: false).value(includingModels: includingModels)?.object ?? [:]
  }
}
