import Foundation
import PackagePlugin

/// Runs `wherefore check` on a target whenever that is built, so that the findings appear beside the compiler's.
@main struct CheckQueriesOnBuild: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
    guard let files = target.sourceModule?.sourceFiles else { return [] }
    return commands(checking: files, of: target.name, with: try context.tool(named: "WhereforeCLI"))
  }

  private func commands(checking files: FileList, of target: String, with tool: PluginContext.Tool) -> [Command] {
    let endings = ["swift", "m", "mm", "h", "predicate", "xcdatamodeld", "xcdatamodel"]
    let checked = files.map(\.url).filter { endings.contains($0.pathExtension) }
    guard !checked.isEmpty else { return [] }
    // The command runs again when one of its inputs changes.
    let inputs = checked.flatMap(contents) + configurations(of: checked)
    let arguments = ["check"] + checked.map(\.path)
    let name = "Checking the queries of \(target)"
    return [.buildCommand(displayName: name, executable: tool.url, arguments: arguments, inputFiles: inputs)]
  }

  /// A source itself, or the files of a model, which is a directory.
  private func contents(of file: URL) -> [URL] {
    guard file.pathExtension.hasPrefix("xcdatamodel") else { return [file] }
    let paths = (try? FileManager.default.subpathsOfDirectory(atPath: file.path)) ?? []
    return paths.filter { !$0.hasSuffix(".xcdatamodel") }.map { file.appending(path: $0) }
  }

  /// Each `.wherefore.json` in or above the directories of some files.
  private func configurations(of files: [URL]) -> [URL] {
    let directories = files.flatMap { file in
      (1..<file.pathComponents.count).map { file.pathComponents[1..<$0].joined(separator: "/") }
    }
    let candidates = Set(directories).sorted().map { URL(filePath: "/" + $0).appending(path: ".wherefore.json") }
    return candidates.filter { FileManager.default.fileExists(atPath: $0.path) }
  }
}

#if canImport(XcodeProjectPlugin)
  import XcodeProjectPlugin

  extension CheckQueriesOnBuild: XcodeBuildToolPlugin {
    func createBuildCommands(context: XcodePluginContext, target: XcodeTarget) throws -> [Command] {
      commands(checking: target.inputFiles, of: target.displayName, with: try context.tool(named: "WhereforeCLI"))
    }
  }
#endif
