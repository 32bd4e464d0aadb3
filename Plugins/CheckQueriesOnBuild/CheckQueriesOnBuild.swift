import Foundation
import PackagePlugin

/// Runs `wherefore check` on a target whenever that is built, so that the findings appear beside the compiler's.
@main struct CheckQueriesOnBuild: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
    guard let files = target.sourceModule?.sourceFiles else { return [] }
    return commands(checking: files, of: target.name, with: try context.tool(named: "WhereforeCLI"))
  }

  /// The command has no output, so it runs in every build and its warnings do not vanish in the next.
  private func commands(checking files: FileList, of target: String, with tool: PluginContext.Tool) -> [Command] {
    let endings = ["swift", "m", "mm", "h", "predicate", "xcdatamodeld", "xcdatamodel"]
    let paths = files.map(\.url).filter { endings.contains($0.pathExtension) }.map(\.path)
    guard !paths.isEmpty else { return [] }
    return [
      .buildCommand(
        displayName: "Checking the queries of \(target)", executable: tool.url, arguments: ["check"] + paths)
    ]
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
