// swift-tools-version: 6.2

import PackageDescription

let package = Package(
  name: "OfflineApp",
  platforms: [.macOS(.v14)],
  dependencies: [.package(name: "Wherefore", path: "../..")],
  targets: [
    .executableTarget(name: "OfflineApp", dependencies: [.product(name: "WhereforeClient", package: "Wherefore")])
  ]
)
