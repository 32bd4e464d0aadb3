import Properties
import Wherefore

@testable import WhereforeCore
@testable import WhereforeMatch

private let matchers = [
  "a == 1 OR b CONTAINS[cd] 'é' OR c.x > 0.5", "SELF['é'] != nil OR a.@sum > 1 OR b LIKE '*a?'",
  "a == b OR ANY c IN {'a', nil, {1}}",
  "createdAt > '2024-01-01' OR within(a, circle(geo(1, 2), km(900))) OR regex(b, 'a+b')",
  "SELF == {1, 'a'} OR SELF BEGINSWITH 'a'",
].compactMap { try? Condition(parsing: $0).matcher() }

private let everything = try? Condition.always.matcher()

@_cdecl("LLVMFuzzerTestOneInput")
func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> CInt {
  require(matchers.count == 5, "a query of the fuzzer's own does not compile")
  let bytes = Array(UnsafeBufferPointer(start: start, count: count))
  requireAgreementWithTheFullReader(bytes)
  for root in [nil, ["a", "b"]] {
    let whole = scan(bytes, chunkBytes: count + 1, root: root)
    for chunkBytes in [1, 7 + count % 32] {
      let pieces = scan(bytes, chunkBytes: chunkBytes, root: root)
      require(pieces == whole, "chunks of \(chunkBytes) give \(pieces), and one gives \(whole)")
    }
    for row in whole.rows.split(separator: 0x0A) {
      require(
        (try? JSONReader.read(data: SourceText(bytes: Array(row)), limits: QueryLimits())) != nil, "a row is not JSON")
    }
  }
  return 0
}

private func requireAgreementWithTheFullReader(_ bytes: [UInt8]) {
  let json = try? JSONReader.read(data: SourceText(bytes: bytes), limits: QueryLimits())
  let isValid = attempt { try everything?.matches(json: bytes) == true } != nil
  require(isValid == (json != nil), "the scanner says \(isValid), and the reader does not")
  // A row's own `__type` is a key like any other to the scanner.
  guard let json, json["__type"] == nil, let value = try? json.value() else { return }
  for matcher in matchers {
    require(
      attempt { try matcher.matches(json: bytes) } == attempt { try matcher.matches(value) },
      "bytes and values differ on \(value)")
  }
}

private struct Scan: Equatable {
  var rows: [UInt8] = []
  var faultyLines: [Int?] = []
}

private func scan(_ bytes: [UInt8], chunkBytes: Int, root: [String]?) -> Scan {
  var (scan, settings) = (Scan(), ScanSettings())
  settings.chunkBytes = chunkBytes
  settings.root = root
  settings.respellsRows = true
  settings.storage = ParseStorage(fields: ["a": .geoPoint, "b": .polygon, "c": .file, "x": .bytes])
  settings.skipInvalid = { scan.faultyLines.append($0.diagnostics.first?.line) }
  do {
    let regexCompiler = RegexCompilers.compiler(preferring: nil, limits: QueryLimits())
    let executor = Executor(source: nil, catalog: nil, regexCompiler: regexCompiler, limits: QueryLimits())
    let query = ResolvedQuery(className: "", filter: .constant(true), access: nil)
    let program = try ProgramBuilder.program(for: query, giving: .row, executor: executor)
    try RowStream.scan(Input(bytes), with: program, settings: settings) { hits in
      scan.rows += hits.lines.bytes
      return true
    }
  } catch {
    scan.faultyLines.append((error as? QueryError)?.diagnostics.first?.line)
  }
  return scan
}

private final class Input: ByteInput {
  let name = "rows"
  private var rest: ArraySlice<UInt8>

  init(_ bytes: [UInt8]) { rest = bytes[...] }

  func read(into buffer: UnsafeMutableBufferPointer<UInt8>) -> Int {
    let count = buffer.update(fromContentsOf: rest.prefix(buffer.count))
    rest = rest.dropFirst(count)
    return count
  }
}
