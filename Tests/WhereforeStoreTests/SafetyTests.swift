import DatabaseSupport
import Foundation
import Testing
import WhereforeStore

@Suite struct SafetyTests {
  private let directory: ScratchDirectory
  private var path: String { directory.path() }

  init() throws { directory = try ScratchDirectory() }

  private func notes(_ prefix: String, count: Int, size: Int = 0) -> [QueryObject] {
    (0..<count).map { ["objectId": "\(prefix)\($0)", "text": .string(String(repeating: "x", count: size))] }
  }

  private func contents(of path: String) throws -> Data { try Data(contentsOf: URL(filePath: path)) }

  @Test func theFirstFormatStillOpens() throws {
    let fixture = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "Fixtures/version-1.sqlite")
    try FileManager.default.copyItem(at: fixture, to: URL(filePath: path))
    let store = try ObjectStore(path: path)
    #expect(try store.labels().map { "\($0.name) \($0.count)" } == ["empty 0", "leaders 2"])
    #expect(try store.ids("Player", label: "leaders") == ["p2", "p1"])
    #expect(try store.ids("Player", "team.name == 'Elms' AND createdAt < date('2025-01-01')") == ["p1"])
    #expect(try store.ids("Team", "members == 'p2'") == ["t1"])
    #expect(try store.count(ObjectQuery("Player"), as: .anonymous) == 2)

    // An index serves only the spelling that it was made with.
    let tests = [
      ("Player", "score > 5"), ("Player", "team == 't1'"), ("Player", "distance(home, geo(60, 11)) <= km(50)"),
      ("Note", "rank == 3"), ("Note", "rank > date('2024-01-01')"),
    ]
    for (className, format) in tests {
      let query = ObjectQuery(className).where(try Condition(parsing: format))
      let plan = try store.pool.read { try $0.plan(of: query, label: nil, viewer: .anonymous) }.joined()
      #expect(plan.contains("INDEX key_") && !plan.contains("SCAN objects"), "\(format)")
      #expect(try store.count(query, as: .ignoringACLs) == 1, "\(format)")
    }
    try store.unpinAll(label: "leaders")
    #expect(try store.ids("Player") + store.ids("Team") == ["p3"])
    #expect(try store.isSound)
  }

  @Test(arguments: [
    ("PRAGMA user_version = 2", true, "newer-store"), ("CREATE TABLE theirs (x)", false, "foreign-store"),
    ("PRAGMA journal_mode = WAL; PRAGMA user_version = 1; CREATE TABLE store (x)", false, "foreign-store"),
  ])
  func aNewerOrForeignDatabaseIsRefusedUntouched(script: String, isOurs: Bool, code: String) throws {
    if isOurs { _ = try ObjectStore(path: path) }
    try Connection(path: path).execute(script: script)
    let before = try contents(of: path)
    #expect(try errorCodes { _ = try ObjectStore(path: path) } == [code])
    #expect(try contents(of: path) == before)
    #expect(try FileManager.default.contentsOfDirectory(atPath: directory.path("")) == ["store.sqlite"])
  }

  @Test func aNewerFormatThatIsStillInTheLogIsRefusedUntouched() throws {
    _ = try ObjectStore(path: path)
    let newer = try Connection(path: path)
    try newer.execute(script: "PRAGMA user_version = 2")
    let copy = directory.path("copy.sqlite")
    try withExtendedLifetime(newer) {
      for suffix in ["", "-wal"] { try FileManager.default.copyItem(atPath: path + suffix, toPath: copy + suffix) }
    }
    let before = try [copy, copy + "-wal"].map(contents)
    #expect(try errorCodes { _ = try ObjectStore(path: copy) } == ["newer-store"])
    #expect(try [copy, copy + "-wal"].map(contents) == before)
  }

  @Test(arguments: ["x", String(repeating: "no database ", count: 10)])
  func anyOtherFileIsRefusedUntouched(text: String) throws {
    try Data(text.utf8).write(to: URL(filePath: path))
    #expect(try errorCodes { _ = try ObjectStore(path: path) } == ["foreign-store"])
    #expect(try contents(of: path) == Data(text.utf8))
  }

  @Test func aFullDiskLosesOnlyTheTransactionThatFilledIt() throws {
    var configuration = ObjectStore.Configuration()
    configuration.maximumBytes = 300_000
    var store = try ObjectStore(path: path, configuration: configuration)
    try store.replaceContents(ofLabel: "cache", with: notes("old", count: 3), className: "Note")
    let large = notes("new", count: 100, size: 10_000)
    #expect(
      try errorCodes { try store.replaceContents(ofLabel: "cache", with: large, className: "Memo") } == ["store-full"])
    try store.pin(notes("later", count: 1), className: "Memo")

    store = try ObjectStore(path: path)
    #expect(try store.ids("Note", label: "cache") == ["old0", "old1", "old2"])
    #expect(try store.ids("Memo") == ["later0"])
    #expect(try store.isSound)
  }

  @Test func aWriterThatIsKilledLeavesNoHalfOfItsImport() throws {
    try ObjectStore(path: path).pin(notes("old", count: 3), className: "Note", label: "cache")
    let writer = try ToolProcess(["store", "import", path, "-", "--class=Note", "--label=cache", "--replace"])
    // A pipe holds little, so by the end the writer has outgrown SQLite's cache and put pages on the disk.
    for note in notes("new", count: 500, size: 10_000) { try writer.send(note.json + "\n") }
    #expect(try contents(of: path + "-wal").count > 1_000_000)

    var impatient = ObjectStore.Configuration()
    impatient.busyTimeout = .zero
    do {
      let other = try ObjectStore(path: path, configuration: impatient)
      #expect(try other.ids("Note", label: "cache") == ["old0", "old1", "old2"])
      #expect(try errorCodes { try other.unpinAll(label: "cache") } == ["store-busy"])
    }
    #expect(writer.kill())

    let store = try ObjectStore(path: path)
    #expect(try store.ids("Note") == ["old0", "old1", "old2"])
    #expect(try store.label(named: "cache")?.count == 3)
    #expect(try store.isSound)
    try store.pin(notes("later", count: 1), className: "Note")
    #expect(try store.ids("Note").count == 4)
  }

  @Test func concurrentTasksSeeOnlyWholeTransactions() async throws {
    let store = try ObjectStore(path: path)
    try await withThrowingTaskGroup { group in
      for task in 0..<8 {
        group.addTask {
          for round in 0..<10 {
            let batch = "\(task)-\(round)"
            let objects = (0..<5).map { ["objectId": "\(batch)-\($0)", "batch": .string(batch)] as QueryObject }
            try store.replaceContents(ofLabel: "shared", with: objects, className: "Note")
            try store.pin(["objectId": .string(batch)], className: "Log\(task)")
            let seen = try store.run(ObjectQuery("Note").withCount(), as: .anonymous)
            #expect(seen.count == 5 && seen.objects.count == 5 && Set(seen.objects.map { $0["batch"] }).count == 1)
          }
        }
      }
      try await group.waitForAll()
    }
    #expect(try (0..<8).allSatisfy { try store.ids("Log\($0)").count == 10 })
    #expect(try store.isSound)
  }

  @Test func processesCreateAndFillOneFileAtOnce() throws {
    let writers = try (0..<4).map { try ToolProcess(["store", "import", path, "-", "--class=Note", "--label=l\($0)"]) }
    for (number, writer) in writers.enumerated() {
      try writer.send(notes("w\(number)-", count: 50).map(\.json).joined(separator: "\n"))
      try writer.endInput()
    }
    let store = try ObjectStore(path: path)
    for writer in writers { #expect(try writer.finish() == (0, "")) }
    #expect(try store.ids("Note").count == 200)
    #expect(try store.labels().map(\.count) == [50, 50, 50, 50])
  }

  @Test func anEmptyFileIsLeftAloneByWhatOnlyOpensStores() throws {
    let directory = try ScratchDirectory()
    try Data().write(to: URL(filePath: directory.path()))
    var configuration = ObjectStore.Configuration()
    configuration.createsFile = false
    #expect(
      try errorCodes { _ = try ObjectStore(path: directory.path(), configuration: configuration) } == ["foreign-store"])
    #expect(try Data(contentsOf: URL(filePath: directory.path())).isEmpty)
  }
}
