import Wherefore

#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#elseif canImport(Musl)
  import Musl
#elseif canImport(Android)
  import Android
#endif

/// What checking needs of the file system: `FileSystem.entries(of: "Sources")` lists what is to be checked there.
enum FileSystem {
  /// A file or a directory inside a directory, such as `main.swift`.
  struct Entry {
    let name: String
    let isDirectory: Bool
  }

  /// Where tools put what they build or download. Hidden directories, such as `.build`, are skipped too.
  private static let buildOutput: Set = [
    "build", "Build", "DerivedData", "Pods", "Carthage", "SourcePackages", "node_modules",
  ]
  private static let bundleSuffixes = [
    ".xcassets", ".xcodeproj", ".xcworkspace", ".xcframework", ".framework", ".app", ".build",
  ]

  static func isDirectory(_ path: String) -> Bool { mode(of: path, followingLinks: true) == S_IFDIR }
  static func isFile(_ path: String) -> Bool { mode(of: path, followingLinks: true) == S_IFREG }

  /// The files and the directories of sources in a directory, by name. Links to directories are left out, since they
  /// can form a loop or lead to what has been checked already.
  static func entries(of path: String) throws(QueryError) -> [Entry] {
    let names: [String]
    do {
      names = try FoundationFiles.names(in: path)
    } catch {
      let reason = String(cString: strerror(error.code))
      throw QueryError(.unreadableFile, "The directory cannot be read: \(reason).", inFile: path)
    }
    var entries: [Entry] = []
    for name in names where name.utf8.first != UInt8(ascii: ".") {
      let child = path + "/" + name
      if mode(of: child, followingLinks: false) == S_IFDIR {
        if mayHoldSources(name) { entries.append(Entry(name: name, isDirectory: true)) }
      } else if isFile(child) {
        entries.append(Entry(name: name, isDirectory: false))
      }
    }
    return entries.inOrder { ExactString($0.name) < ExactString($1.name) }
  }

  private static func mayHoldSources(_ directoryName: String) -> Bool {
    !buildOutput.contains(directoryName) && !bundleSuffixes.contains(where: directoryName.hasSuffix)
  }

  /// The names that lead from the root to a path, which need not exist: `["a", "c"]` for `/a/b/../c`.
  static func components(of path: String) -> [String] {
    var names: [String] = []
    let absolute = path.hasPrefix("/") ? path : workingDirectory + "/" + path
    for name in absolute.parts(separatedBy: "/") {
      if name == ".." {
        _ = names.popLast()
      } else if !name.isEmpty, name != "." {
        names.append(name)
      }
    }
    return names
  }

  /// A path from the working directory if it lies below that, and otherwise from the root.
  static func shortened(_ path: String) -> String {
    let names = components(of: path)
    let here = components(of: ".")
    guard names.starts(with: here) else { return "/" + names.joined(separator: "/") }
    return names.dropFirst(here.count).joined(separator: "/")
  }

  /// A path as a code host knows it: from the root of its repository, or else from the working directory.
  static func pathInRepository(_ path: String) -> String {
    let names = components(of: withoutLinks(path))
    let marks = names.indices.reversed().map {
      (depth: $0, path: "/" + (names.prefix($0) + [".git"]).joined(separator: "/"))
    }
    // In a submodule or a worktree `.git` is a file, and a submodule's paths start at the repository around it.
    var root = (marks.first { isDirectory($0.path) } ?? marks.first { isFile($0.path) })?.depth
    if root == nil,
      let workspace = getenv("GITHUB_WORKSPACE").map({ components(of: withoutLinks(String(cString: $0))) })
    {
      if names.starts(with: workspace) { root = workspace.count }
    }
    return root.map { names.dropFirst($0).joined(separator: "/") } ?? shortened(path)
  }

  private static func withoutLinks(_ path: String) -> String {
    guard let resolved = realpath(path, nil) else { return path }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  private static var workingDirectory: String {
    guard let path = getcwd(nil, 0) else { return "/" }
    defer { free(path) }
    return String(cString: path)
  }

  private static func mode(of path: String, followingLinks: Bool) -> mode_t? {
    var status = stat()
    let result = followingLinks ? stat(path, &status) : lstat(path, &status)
    return result == 0 ? status.st_mode & S_IFMT : nil
  }
}
