// swift-tools-version: 6.2

import PackageDescription

let library = Target.Dependency.product(name: "Wherefore", package: "Wherefore")
let lint = Target.Dependency.product(name: "WhereforeLint", package: "Wherefore")

let package = Package(
  name: "Fuzz",
  platforms: [.macOS(.v14)],
  dependencies: [.package(name: "Wherefore", path: "..")],
  targets: [.target(name: "Properties", dependencies: [library])]
    + ["Format", "Where", "Rows", "Shapes", "Sources"].map {
      .executableTarget(name: "Fuzz" + $0, dependencies: ["Properties", lint])
    }
)
