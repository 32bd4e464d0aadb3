import Foundation
import Testing
import WhereforeDatabaseSupport
import WhereforeStore

extension ObjectStore {
  func ids(_ className: String, _ format: String = "TRUEPREDICATE", label: String? = nil) throws -> [String] {
    let query = ObjectQuery(className).where(try Condition(parsing: format))
    let ids = try run(query, label: label, as: .ignoringACLs).objects.compactMap(\.objectId)
    return label == nil ? ids.sorted() : ids
  }

  func object(_ className: String, _ objectId: String) throws -> QueryObject? {
    try object(pointer(className, objectId), as: .ignoringACLs)
  }

  func plan(_ className: String, _ format: String) throws -> String {
    let query = ObjectQuery(className).where(try Condition(parsing: format))
    return try pool.read { try $0.plan(of: query, label: nil, viewer: .anonymous) }.joined(separator: "\n")
  }

  var bodies: [QueryObject] {
    get throws { try pendingChanges().map(\.body) }
  }

  var isSound: Bool {
    get throws { try pool.read { try $0.connection.rows("PRAGMA integrity_check") { $0.text(0) } } == ["ok"] }
  }
}

/// A store in a directory of its own, which hears no warnings.
struct ScratchStore {
  let directory: ScratchDirectory
  let store: ObjectStore

  init(_ configure: (inout ObjectStore.Configuration) -> Void = { _ in }) throws {
    var configuration = ObjectStore.Configuration()
    configuration.options.onDiagnostic = { _ in }
    configure(&configuration)
    directory = try ScratchDirectory()
    store = try ObjectStore(path: directory.path(), configuration: configuration)
  }
}

/// An `updatedAt` that is later for a greater number.
func version(_ number: Int) -> QueryValue {
  .string(Timestamp(milliseconds: 1_700_000_000_000 + Int64(number) * 1000).description)
}

func link(_ className: String, _ objectId: String) -> QueryValue { .pointer(pointer(className, objectId)) }

func pointer(_ className: String, _ objectId: String) -> ObjectPointer {
  ObjectPointer(className: className, objectId: objectId)
}

/// An object as Parse Server gives it in place of a pointer.
func included(_ className: String, _ object: QueryObject) -> QueryValue {
  var object = object
  (object["__type"], object["className"]) = ("Object", .string(className))
  return .object(object)
}

/// The `wherefore` that was built with the tests, running as a process of its own.
final class ToolProcess {
  private final class Marker {}

  private let process = Process()
  private let (input, output) = (Pipe(), Pipe())

  init(_ arguments: [String]) throws {
    let bundle = Bundle(for: Marker.self).bundleURL
    let products = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
    (process.executableURL, process.arguments) = (products.appending(path: "wherefore"), arguments)
    (process.standardInput, process.standardOutput, process.standardError) = (input, output, output)
    try process.run()
  }

  func send(_ text: String) throws { try input.fileHandleForWriting.write(contentsOf: Data(text.utf8)) }

  func endInput() throws { try input.fileHandleForWriting.close() }

  /// Ends its input, and gives its exit status and all that it printed.
  func finish() throws -> (status: Int32, text: String) {
    try endInput()
    let text = String(decoding: try output.fileHandleForReading.readToEnd() ?? Data(), as: UTF8.self)
    process.waitUntilExit()
    return (process.terminationStatus, text)
  }

  /// Stops it in the middle of a transaction that has outgrown SQLite's cache, and put pages into a log.
  func suspend(onceLarge log: String) throws {
    while process.isRunning, (try? FileManager.default.attributesOfItem(atPath: log)[.size] as? Int) ?? 0 < 500_000 {
      Thread.sleep(forTimeInterval: 0.001)
    }
    Foundation.kill(process.processIdentifier, SIGSTOP)
  }

  /// Whether it was still running, and so died of the signal.
  func kill() -> Bool {
    Foundation.kill(process.processIdentifier, SIGKILL)
    process.waitUntilExit()
    return process.terminationReason == .uncaughtSignal
  }
}

extension ResultDifference {
  /// The old results after these steps, taken as the manual says. Only insertions and updates are read from `new`.
  func followed<Item>(from old: [Item], to new: [Item]) throws -> [Item] {
    var list = old
    for offset in (removals + moves.map(\.from)).sorted(by: >) { list.remove(at: offset) }
    try #require((insertions + updates).allSatisfy(new.indices.contains))
    let arrivals = insertions.map { ($0, new[$0]) } + moves.map { ($0.to, old[$0.from]) }
    for (offset, item) in arrivals.sorted(by: { $0.0 < $1.0 }) { list.insert(item, at: offset) }
    for offset in updates { list[offset] = new[offset] }
    return list
  }
}
