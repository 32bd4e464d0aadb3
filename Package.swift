// swift-tools-version: 6.2.3

import PackageDescription

/// The modules that `import Wherefore` brings.
let parts = [
  "WhereforeCore", "WhereforeSyntax", "WhereforeREST", "WhereforeSQL", "WhereforeMongo", "WhereforeMatch",
  "WhereforeAnalysis", "WhereforeModels",
]

// These conditions are about the machine that builds, and not the one that the build is for.
#if os(macOS)
  // Xcode's build folders ignore case, so `wherefore` would collide with `Wherefore`. There the tool is `WhereforeCLI`.
  let toolNames = ["WhereforeCLI"]
  // pkg-config would bring Homebrew's libraries into an iOS link. SQLite comes with Apple's SDKs.
  let usesPkgConfig = false
#else
  // SwiftPM looks for a plugin's tool under the name of its target, so the tool has both names.
  let toolNames = ["wherefore", "WhereforeCLI"]
  let usesPkgConfig = true
#endif

/// A C library of the system, with its names in pkg-config and in Debian.
func systemLibrary(_ name: String, path: String? = nil, pkgConfig: String, apt: String) -> Target {
  guard usesPkgConfig else { return .systemLibrary(name: name, path: path) }
  return .systemLibrary(name: name, path: path, pkgConfig: pkgConfig, providers: [.apt([apt])])
}

let applePlatforms: [Platform] = [.iOS, .macOS, .macCatalyst, .tvOS, .watchOS, .visionOS]

let package = Package(
  name: "Wherefore",
  platforms: [.iOS(.v17), .macOS(.v14), .macCatalyst(.v17), .tvOS(.v17), .watchOS(.v10), .visionOS(.v1)],
  products: [
    // The API check sees only the modules that a product lists, and most public types are in the re-exported ones.
    .library(name: "Wherefore", targets: ["Wherefore"] + parts),
    .library(name: "WhereforeStore", targets: ["WhereforeStore"]),
    .library(name: "WhereforeClient", targets: ["WhereforeClient"]),
    .library(name: "WhereforeLint", targets: ["WhereforeLint"]),
    .plugin(name: "CheckQueries", targets: ["WhereforeCheckQueries"]),
    .plugin(name: "CheckQueriesOnBuild", targets: ["CheckQueriesOnBuild"]),
  ] + toolNames.map { Product.executable(name: $0, targets: ["WhereforeCLI"]) },
  traits: [
    .trait(name: "PCRE2", description: "On Linux, runs regular expressions with PCRE2 and not NSRegularExpression."),
    .default(enabledTraits: ["PCRE2"]),
  ],
  targets: [
    systemLibrary("WhereforeCPCRE2", pkgConfig: "libpcre2-8", apt: "libpcre2-dev"),
    .target(name: "WhereforeCVectors"),
    systemLibrary("WhereforeCSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
    systemLibrary("WhereforeCZlib", pkgConfig: "zlib", apt: "zlib1g-dev"),
    // A target of its own, because SwiftPM makes any target with a resource import Foundation.
    .target(name: "WhereforePrivacy", resources: [.copy("PrivacyInfo.xcprivacy")]),
    .target(name: "WhereforeCore", dependencies: ["WhereforeCVectors"]),
    .target(name: "WhereforeSyntax", dependencies: ["WhereforeCore"]),
    .target(name: "WhereforeREST", dependencies: ["WhereforeCore"]),
    .target(name: "WhereforeSQL", dependencies: ["WhereforeCore"]),
    .target(name: "WhereforeMongo", dependencies: ["WhereforeCore"]),
    .target(
      name: "WhereforeMatch",
      dependencies: [
        "WhereforeCore", "WhereforeCVectors",
        .target(name: "WhereforeCPCRE2", condition: .when(platforms: [.linux], traits: ["PCRE2"])),
        .target(name: "WhereforePrivacy", condition: .when(platforms: applePlatforms)),
      ]),
    .target(name: "WhereforeAnalysis", dependencies: ["WhereforeCore"]),
    .target(name: "WhereforeModels", dependencies: ["WhereforeCore", "WhereforeMatch", "WhereforeAnalysis"]),
    .target(name: "Wherefore", dependencies: parts.map { .target(name: $0) }),
    .target(name: "WhereforeStore", dependencies: ["Wherefore", "WhereforeCSQLite"]),
    .target(name: "WhereforeClient", dependencies: ["WhereforeStore"]),
    .target(name: "WhereforeLint", dependencies: ["Wherefore"]),
    .executableTarget(
      name: "WhereforeCLI",
      dependencies: ["Wherefore", "WhereforeStore", "WhereforeClient", "WhereforeLint", "WhereforeCZlib"]),
    .plugin(
      name: "WhereforeCheckQueries",
      capability: .command(
        intent: .custom(verb: "check-queries", description: "Checks the queries in a package's sources.")),
      dependencies: ["WhereforeCLI"]),
    .plugin(name: "CheckQueriesOnBuild", capability: .buildTool(), dependencies: ["WhereforeCLI"]),
    systemLibrary("WhereforeCPostgres", path: "Tests/CPostgres", pkgConfig: "libpq", apt: "libpq-dev"),
    .target(
      name: "WhereforeDatabaseSupport", dependencies: ["WhereforeStore", "WhereforeCPostgres"],
      path: "Tests/DatabaseSupport"),
    .testTarget(name: "WhereforeSQLTests", dependencies: ["WhereforeDatabaseSupport", "WhereforeTestSupport"]),
    .testTarget(
      name: "WhereforeStoreTests", dependencies: ["WhereforeDatabaseSupport", "WhereforeTestSupport", "WhereforeCLI"],
      exclude: ["Fixtures"]),
    .target(
      name: "WhereforeTestSupport", dependencies: ["Wherefore"], path: "Tests/TestSupport",
      swiftSettings: [.define("WHEREFORE_TEST_SUPPORT")]),
    .testTarget(name: "WhereforeTests", dependencies: ["WhereforeTestSupport", "WhereforeStore", "WhereforeCLI"]),
    .testTarget(
      name: "WhereforeClientTests",
      dependencies: ["WhereforeClient", "WhereforeDatabaseSupport", "WhereforeTestSupport", "WhereforeCLI"],
      exclude: ["scripted_server.py"]),
    .testTarget(name: "WhereforeMongoTests", dependencies: ["WhereforeTestSupport"], exclude: ["driver.py"]),
    .testTarget(name: "WhereforeCheckTests", dependencies: ["WhereforeDatabaseSupport", "WhereforeTestSupport"]),
    .testTarget(
      name: "WhereforeLintTests",
      dependencies: ["WhereforeDatabaseSupport", "WhereforeTestSupport", "WhereforeLint", "WhereforeCLI"]),
  ]
)
