// swift-tools-version: 6.2

import PackageDescription

let package = Package(
  name: "Benchmarks",
  platforms: [.macOS(.v14)],
  dependencies: [.package(name: "Wherefore", path: "..")],
  targets: [
    .executableTarget(name: "StoreBenchmark", dependencies: [.product(name: "WhereforeStore", package: "Wherefore")]),
    .executableTarget(name: "LiveBenchmark", dependencies: [.product(name: "WhereforeStore", package: "Wherefore")]),
    .systemLibrary(name: "CPostgres", pkgConfig: "libpq"),
    .executableTarget(
      name: "SQLBenchmark", dependencies: [.product(name: "WhereforeStore", package: "Wherefore"), "CPostgres"]),
    .executableTarget(name: "LibraryBenchmark", dependencies: [.product(name: "Wherefore", package: "Wherefore")]),
  ]
)
