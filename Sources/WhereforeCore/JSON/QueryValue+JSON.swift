extension QueryValue {
  /// The date, pointer or the like that an object's `__type` names, or else the object.
  package init(restObject object: QueryObject) throws(ValueFault) {
    self = .object(object)
    guard let type = object["__type"]?.string, type != "Object" else { return }
    self = try Arena.withTemporary { [self] arena throws(ValueFault) in
      guard case .object(let members) = Cell(constant: self, in: &arena) else { return self }
      return QueryValue(try Cell(restObject: members, in: &arena))
    }
  }

  /// Reads a value in Parse's REST JSON, where `{"__type":"Date","iso":…}` is a date, and so on.
  public init(json: String, limits: QueryLimits = QueryLimits()) throws {
    self = try JSONReader.read(data: SourceText(json), limits: limits).value(faultsAre: .malformedRow)
  }
}

extension QueryObject {
  /// Reads an object in Parse's REST JSON: `QueryObject(json: #"{"score":1337}"#)`.
  public init(json: String, limits: QueryLimits = QueryLimits()) throws {
    let value = try QueryValue(json: json, limits: limits)
    guard let object = value.object else {
      throw QueryError(.malformedRow, "The JSON is \(value.type.phrase), not an object.")
    }
    self = object
  }
}

extension QueryValue: CustomStringConvertible {
  /// The value in Parse's REST JSON, on one line: `[1,"a"]` for `.array([1, "a"])`.
  public var json: String { JSONWriter.withBytes(of: self) { $0.text } }

  /// The value in Parse's REST JSON, as `print(value)` shows it.
  public var description: String { json }

  /// The JSON object that spells this value, for the types that are spelled as one.
  package var restObject: QueryObject? {
    switch self {
    case .null, .bool, .integer, .double, .string, .array: return nil
    case .object(let object): return object
    case .date(let date): return ["__type": "Date", "iso": .string(date.description)]
    case .bytes(let bytes): return ["__type": "Bytes", "base64": .string(Base64.encode(bytes))]
    case .pointer(let pointer):
      return ["__type": "Pointer", "className": .string(pointer.className), "objectId": .string(pointer.objectId)]
    case .file(let name, let url):
      var file: QueryObject = ["__type": "File", "name": .string(name)]
      if let url { file["url"] = .string(url) }
      return file
    case .point(let point):
      return ["__type": "GeoPoint", "latitude": .double(point.latitude), "longitude": .double(point.longitude)]
    case .polygon(let ring):
      let closedRing: [Coordinate] = Array(ring.openRing) + ring.prefix(1)
      let pairs: [[Double]] = closedRing.map { [$0.latitude, $0.longitude] }
      return ["__type": "Polygon", "coordinates": pairs.queryValue]
    }
  }
}

extension QueryObject: CustomStringConvertible {
  /// The object in Parse's REST JSON, on one line: `{"score":1337}`.
  public var json: String { QueryValue.object(self).json }

  /// The object in Parse's REST JSON, as `print(object)` shows it.
  public var description: String { json }
}
