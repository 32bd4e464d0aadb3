// Expressions that bind a variable. A value that is used twice is bound, so that a command grows only as its query does.
extension MongoContext {
  /// MongoDB's time to plan a stage doubles with each `$let` in the `vars` of another, and no timeout ends it.
  private static let deepestBinding = 6

  func bind(_ value: MongoValue, _ body: (MongoValue) -> MongoValue) -> MongoValue {
    guard value.reference == nil else { return body(value) }
    guard !value.nestsBindings(Self.deepestBinding) else { return bindByLoop(value, body) }
    let name = freshName("v")
    let result = body(.string("$$" + name))
    return result.truth != nil ? result : ["$let": ["vars": [name: value], "in": result]]
  }

  /// The same without `$let`. The value and the result are wrapped, since an array turns what is missing into null.
  private func bindByLoop(_ value: MongoValue, _ body: (MongoValue) -> MongoValue) -> MongoValue {
    let results = map([["v": value]]) { ["v": body($0.field("v"))] }
    return ["$getField": ["field": "v", "input": .op("$first", results)]]
  }

  func bind(_ first: MongoValue, _ second: MongoValue, _ body: (MongoValue, MongoValue) -> MongoValue) -> MongoValue {
    bind(first) { first in bind(second) { body(first, $0) } }
  }

  func map(_ list: MongoValue, _ each: (MongoValue) -> MongoValue) -> MongoValue {
    let name = freshName("v")
    return ["$map": ["input": list, "as": .string(name), "in": each(.string("$$" + name))]]
  }

  func filter(_ list: MongoValue, _ test: (MongoValue) -> MongoValue) -> MongoValue {
    let name = freshName("v")
    let passes = test(.string("$$" + name))
    return passes.truth == true ? list : ["$filter": ["input": list, "as": .string(name), "cond": passes]]
  }

  func some(_ list: MongoValue, _ test: (MongoValue) -> MongoValue) -> MongoValue {
    .op("$anyElementTrue", map(list, test))
  }
}

extension MongoValue {
  /// Whether this many `$let`s lie each in the `vars` of the last. The value may be too deep to recurse into.
  fileprivate func nestsBindings(_ count: Int) -> Bool {
    var pending = [(value: self, depth: 0)]
    while let (value, depth) = pending.popLast() {
      if depth == count { return true }
      for element in value.elements ?? [] where element.isContainer { pending.append((element, depth)) }
      for field in value.fields ?? [] { pending.append((field.value, field.name == "vars" ? depth + 1 : depth)) }
    }
    return false
  }
}
