#!/bin/sh
# Runs the tests of numbers on other builds of SQLite, on Linux. Each argument is a directory with a libsqlite3.so.0.
# FILTER chooses other tests.
set -eu

if [ $# = 0 ]; then
  echo "Name the directory of each build: make test-sqlite LIBRARIES=\"DIR...\"" >&2
  exit 2
fi

swift build --build-tests
tests="$(swift build --show-bin-path)/WhereforePackageTests.xctest"

# Only SQLite is swapped, whatever else its directory holds, and only for the tests: SwiftPM uses SQLite too.
libraries=$(mktemp -d)
trap 'rm -rf "$libraries"' EXIT
trap 'exit 130' HUP INT TERM

failed=""
for directory in "$@"; do
  library=$(readlink -e "$directory/libsqlite3.so.0") || {
    echo "There is no libsqlite3.so.0 in $directory." >&2
    exit 2
  }
  echo "Testing with $library"
  ln -sf "$library" "$libraries/libsqlite3.so.0"
  LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    "$tests" --testing-library swift-testing --filter "${FILTER:-NumberTests|QueryPlanTests}" || failed="$failed $directory"
done

if [ -n "$failed" ]; then
  echo "Failed with:$failed" >&2
  exit 1
fi
