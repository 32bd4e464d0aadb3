import WhereforeCore

// To a filter's patterns and bounds, an ObjectId or a UUID is no text.
extension FilterWriter {
  func identifiers(in subject: FilterSubject, thatMayPass test: ValueTest) -> Filter.TypeTest {
    let mayHoldText = [nil, .string, .array].contains(subject.type)
    let types = mayHoldText ? storage.identifiers.filter { $0.mayPass(test) } : []
    return Filter.TypeTest(path: ExactString(subject.name), types: types)
  }

  /// Leaves the documents with one that could pass to an expression. `name BEGINSWITH 'Se'` needs none.
  func minding(identifiersIn subject: FilterSubject, _ filter: Filter, for test: ValueTest, exact: () -> Filter)
    -> Filter
  {
    var typeTest = identifiers(in: subject, thatMayPass: test)
    var plain = filter
    // A bound that spells one, as a cursor's does, is searched for in the index.
    if case .ordered(let inequality, .string(let text), _) = test {
      for type in typeTest.types {
        guard let bound = type.value(spelled: text) else { continue }
        // Bytes of another length are on one side of every UUID.
        let check = type == .uuid ? exact() : .constant(true)
        plain = .any(of: [plain, .all(of: [.test(subject.name, inequality.mongoOperator, bound), check])])
        typeTest.types.removeAll { $0 == type }
      }
    }
    return typeTest.types.isEmpty ? plain : .textTest(plain, unless: typeTest, then: exact())
  }
}
