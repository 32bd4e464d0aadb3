#!/usr/bin/env bash
# Builds and runs a package that depends on the last commit by its git URL, with PCRE2 and without, and its plugins.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

consumer=$(mktemp -d)
trap 'rm -rf "$consumer"' EXIT
git clone --quiet "$root" "$consumer/wherefore"
git -C "$consumer/wherefore" tag --force 99.0.0
mkdir -p "$consumer"/app/Sources/{App,CSQLite,TestSupport}
# Other packages have targets with these names, and a name must be unique among all the packages of a build.
echo 'module CSQLite [system] { header "shim.h" link "sqlite3" export * }' >"$consumer/app/Sources/CSQLite/module.modulemap"
echo '#include <sqlite3.h>' >"$consumer/app/Sources/CSQLite/shim.h"
echo 'public let oldestSQLite = 3_000_000' >"$consumer/app/Sources/TestSupport/TestSupport.swift"
cat >"$consumer/app/Sources/App/main.swift" <<'SWIFT'
import CSQLite
import TestSupport
import WhereforeStore

precondition(sqlite3_libversion_number() > oldestSQLite)
let store = try ObjectStore(path: "store.sqlite")
try store.pin(["objectId": "1", "name": "Sean"], className: "A")
for format in ["name LIKE[c] 's*n'", "name MATCHES '(Se|an)+'", "regex(name, '^(?|(Se)|(an))+$')"] {
  let query = ObjectQuery("A").where(try Condition(parsing: format))
  do { print(try query.matcher().matches(["name": "Sean"]), try store.count(query, as: .anonymous)) } catch let error as QueryError {
    print(error.diagnostics[0].code)
  }
}
SWIFT

run_with() {
  cat >"$consumer/app/Package.swift" <<SWIFT
// swift-tools-version: 6.2
import PackageDescription
let package = Package(
  name: "App", platforms: [.macOS(.v14)], dependencies: [.package(url: "file://$consumer/wherefore", from: "99.0.0", traits: [$1])],
  targets: [
    .systemLibrary(name: "CSQLite"), .target(name: "TestSupport"),
    .executableTarget(name: "App", dependencies: ["CSQLite", "TestSupport", .product(name: "WhereforeStore", package: "wherefore")]),
  ])
SWIFT
  (cd "$consumer/app" && swift run --quiet) | diff <(printf 'true 1\ntrue 1\n%s\n' "$2") -
  echo "A package with the traits [$1] prints what it should."
}

links() { ldd "$consumer/app/.build/debug/App" | grep -F "$1"; }

# Only PCRE2 can run the last query. On Linux it is the engine by default, and then full Foundation is not linked.
if [ "$(uname)" = Linux ]; then
  run_with .defaults "true 1"
  if links libFoundation.so; then exit 1; fi
  run_with "" regex-unavailable
  if links pcre2; then exit 1; fi
else
  run_with .defaults regex-unavailable
fi

# The plugin builds the tool for itself, and must find the one mistake.
echo 'let slip = NSPredicate(format: "level NOT IN {3, 5}")' >"$consumer/app/Sources/App/Slip.swift"
report=$(cd "$consumer/app" && swift package check-queries Sources/App/Slip.swift 2>&1) && exit 1
grep -F '[misplaced-not]' <<<"$report"

# The build-tool plugin must show a warning, and run again to fail the build once an edit has brought an error.
sed -i.old 's/^\( *.executableTarget(.*\)),$/\1, plugins: [.plugin(name: "CheckQueriesOnBuild", package: "wherefore")]),/' "$consumer/app/Package.swift"
build_with() {
  printf 'import Wherefore\nlet slip = try? Condition(parsing: "%s")\n' "$1" >"$consumer/app/Sources/App/Slip.swift"
  (cd "$consumer/app" && swift build 2>&1)
}
report=$(build_with 'genre == poetry')
grep -F '[unquoted-string]' <<<"$report"
report=$(build_with 'level NOT IN {3, 5}') && exit 1
grep -F '[misplaced-not]' <<<"$report"
