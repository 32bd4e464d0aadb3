extension Cell {
  /// What a JSON object stands for: the date, pointer or the like that its `__type` names, or else itself.
  package init(restObject members: UnsafeBufferPointer<Member>, in arena: inout Arena) throws(ValueFault) {
    let object = Cell.object(members)
    func field(_ name: StaticString) -> Cell { object.member(named: Bytes(literal: name)) }
    func text(_ name: StaticString) -> Bytes? { object.text(named: name) }
    self = object
    guard let type = text("__type") else { return }
    func isType(_ name: StaticString) -> Bool { type.equals(Bytes(literal: name)) }

    if isType("Date") {
      guard let date = text("iso").flatMap(ISO8601.read) else { throw .date }
      self = .date(date.milliseconds)
    } else if isType("Pointer") {
      guard let className = text("className"), let id = text("objectId") else { throw .pointer }
      self = .pointer(Self.pair(className, id, in: &arena))
    } else if isType("GeoPoint") {
      guard let point = Coordinate(latitude: field("latitude"), longitude: field("longitude")) else { throw .point }
      self = .point(point)
    } else if isType("Bytes") {
      guard let encoded = text("base64"), let bytes = Base64.decode(encoded, in: &arena) else { throw .bytes }
      self = .bytes(bytes)
    } else if isType("File") {
      guard let name = text("name") else { throw .file }
      self = .file(Self.pair(name, text("url"), in: &arena))
    } else if isType("Polygon") {
      self = .polygon(try Self.ring(field("coordinates"), in: &arena))
    } else {
      self = Cell(members: members)
    }
  }

  /// The value of `createdAt` or `updatedAt`, which REST JSON spells as a plain string.
  package func asTimestamp() throws(ValueFault) -> Cell {
    guard case .string(let text) = self else { return self }
    guard let date = ISO8601.read(text) else { throw .date }
    return .date(date.milliseconds)
  }

  /// The value with ISO text read as a date, also in an array. Plain JSON has no other way to hold one.
  package func readingDates(in arena: inout Arena) throws(ValueFault) -> Cell {
    switch self {
    case .string(let text):
      if let date = ISO8601.read(text) { return .date(date.milliseconds) }
      guard !ISO8601.startsLikeInstant(text) else { throw .date }
      return self
    case .array(let elements):
      var read = ArenaList<Cell>()
      for element in elements { read.append(try element.readingDates(in: &arena), in: &arena) }
      return .array(read.elements)
    default: return self
    }
  }

  private static func ring(_ cell: Cell, in arena: inout Arena) throws(ValueFault) -> UnsafeBufferPointer<Coordinate> {
    guard case .array(let pairs) = cell else { throw .polygon }
    var ring = ArenaList<Coordinate>()
    for pair in pairs {
      guard case .array(let numbers) = pair, numbers.count == 2,
        let vertex = Coordinate(latitude: numbers[0], longitude: numbers[1])
      else { throw .polygon }
      ring.append(vertex, in: &arena)
    }
    guard ring.elements.openRing.count >= 3 else { throw .polygon }
    return ring.elements
  }
}

extension Coordinate {
  init?(latitude: Cell, longitude: Cell) {
    guard let latitude = latitude.number, let longitude = longitude.number else { return nil }
    self.init(latitude: latitude, longitude: longitude)
    guard isValid else { return nil }
  }
}
