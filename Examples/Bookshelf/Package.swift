// swift-tools-version: 6.2

import PackageDescription

let package = Package(
  name: "Bookshelf",
  platforms: [.macOS(.v14)],
  dependencies: [.package(name: "Wherefore", path: "../..")],
  targets: [
    .systemLibrary(name: "SystemSQLite", pkgConfig: "sqlite3"),
    .executableTarget(
      name: "Bookshelf", dependencies: ["SystemSQLite", .product(name: "WhereforeStore", package: "Wherefore")]),
  ]
)
