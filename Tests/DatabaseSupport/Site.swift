import WhereforeStore

/// A place where queries run as SQL.
package enum Site: Hashable, Sendable {
  case columns(Engine)
  case document(Engine, hasSchema: Bool)
  case store(hasSchema: Bool)

  package static let all: [Site] =
    Engine.available.flatMap { [.columns($0), .document($0, hasSchema: true), .document($0, hasSchema: false)] }
    + [.store(hasSchema: true), .store(hasSchema: false)]

  package var hasSchema: Bool {
    switch self {
    case .columns: true
    case .document(_, let hasSchema), .store(let hasSchema): hasSchema
    }
  }

  package var isStore: Bool { if case .store = self { true } else { false } }
  package var hasColumns: Bool { if case .columns = self { true } else { false } }
}

/// Objects loaded into a site.
package struct LoadedSite {
  package enum Answer: Equatable {
    case ids([String])
    case refused(String)
    /// The statement met a row that it would have misread, and failed.
    case stopped

    package var ids: [String]? { if case .ids(let ids) = self { ids } else { nil } }
  }

  private enum Place {
    case tables(any Database, Engine, SQLLayout)
    case store(ObjectStore, ScratchDirectory)
  }

  package let options: CompileOptions
  private let place: Place

  /// `data` has each class by its name, and each Relation as `_Join:<key>:<Class>`.
  package init(
    _ site: Site, data: [String: [QueryObject]], catalog: SchemaCatalog, now: Timestamp? = nil,
    onDiagnostic: @escaping @Sendable (QueryDiagnostic) -> Void = { _ in }
  ) throws {
    options = CompileOptions(catalog: site.hasSchema ? catalog : nil, now: now, onDiagnostic: onDiagnostic)
    switch site {
    case .columns(let engine), .document(let engine, _):
      let database = try engine.open()
      try TableLoader(database: database, engine: engine).load(data, catalog: catalog, inColumns: site.hasColumns)
      place = .tables(database, engine, site.hasColumns ? .columns() : .document())
    case .store:
      let directory = try ScratchDirectory()
      var configuration = ObjectStore.Configuration()
      configuration.options = options
      let store = try ObjectStore(path: directory.path(), configuration: configuration)
      try store.pool.write { try Self.load(data, into: $0) }
      place = .store(store, directory)
    }
  }

  package var database: (any Database)? { if case .tables(let database, _, _) = place { database } else { nil } }
  package var store: ObjectStore? { if case .store(let store, _) = place { store } else { nil } }

  /// Throws if the engine fails, or if the SQL gives other rows with its constants written in.
  package func answer(_ query: ObjectQuery, as viewer: Viewer = .ignoringACLs) throws -> Answer {
    do {
      switch place {
      case .store(let store, _): return .ids(try store.run(query, as: viewer).objects.compactMap(\.objectId))
      case .tables(let database, let engine, let layout):
        let sql = try query.sql(engine.dialect, layout: layout, as: viewer, options: options)
        let ids = try database.ids(of: sql)
        guard try database.column("objectId", of: sql.inlined, []).sorted() == ids.sorted() else {
          throw EngineFailure("The rows differ when the constants are written in.", sql: sql.inlined)
        }
        return .ids(ids)
      }
    } catch let failure as EngineFailure where failure.isStop {
      return .stopped
    } catch let error as QueryError {
      let errors = error.diagnostics.filter { $0.severity == .error }
      guard let first = errors.first, errors.allSatisfy({ [.unsupported, .limit].contains($0.kind) }) else {
        throw error
      }
      return .refused(first.message)
    }
  }

  private static func load(_ data: [String: [QueryObject]], into writer: StoreWriter) throws {
    for (name, objects) in data {
      let parts = name.parts(separatedBy: ":")
      if parts.count == 3, parts[0] == "_Join" {
        let links = objects.map { ($0["owningId"]?.string ?? "", $0["relatedId"]?.string ?? "") }
        try writer.relate(links, in: JoinClass(key: parts[1], owner: parts[2]))
      } else {
        try writer.pin(objects, className: name, label: nil, as: .whole)
      }
    }
  }
}

extension EngineFailure {
  /// The statement's text has the mark too, so only the engine's own message counts.
  package var isStop: Bool { message.contains(BoundSQL.stopMark) }
}
