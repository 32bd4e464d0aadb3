#!/usr/bin/env bash
# Builds the DocC archive of each product into .build/docs, and fails on any warning.
# It reads the modules of a debug build, which `make docs` makes first.
set -euo pipefail
cd "$(dirname "$0")/.."

products=$(swift build --show-bin-path)
triple=$(swiftc -print-target-info | sed -n 's/.*"triple": "\(.*\)".*/\1/p' | head -n 1)
parts=$(sed -n 's/^@_exported import //p' Sources/Wherefore/Exports.swift | paste -sd, -)

for module in Wherefore WhereforeStore WhereforeClient WhereforeLint; do
  graphs=.build/symbol-graphs/$module
  rm -rf "$graphs"
  mkdir -p "$graphs" .build/docs
  swift symbolgraph-extract -module-name "$module" -target "$triple" -I "$products/Modules" \
    -I Sources/WhereforeCPCRE2 -I Sources/WhereforeCVectors/include -I Sources/WhereforeCSQLite \
    -output-dir "$graphs" -skip-synthesized-members -emit-extension-block-symbols \
    -experimental-allowed-reexported-modules="$([ "$module" = Wherefore ] && echo $parts)"
  catalog=$(find "Sources/$module" -name '*.docc')
  docc convert ${catalog:+"$catalog"} --additional-symbol-graph-dir "$graphs" --output-path ".build/docs/$module.doccarchive" \
    --fallback-display-name "$module" --fallback-bundle-identifier "$module" --warnings-as-errors
done
