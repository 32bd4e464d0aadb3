#!/usr/bin/env bash
# Runs Tests/Vectors/check.c on each path of the C target: this processor's, plain C, and NEON under an emulator.
set -euo pipefail
cd "$(dirname "$0")/.."
program=.build/check-vectors
mkdir -p .build

build() {
  clang -O2 -Wall -Wextra -Werror -Wno-nullability-completeness -I Sources/WhereforeCVectors/include "$@" \
    Sources/WhereforeCVectors/*.c Tests/Vectors/check.c -o $program
}

build
echo -n "$(uname -m): " && $program
build -DWHEREFORE_PORTABLE
echo -n "Plain C: " && $program
if [ "$(uname -sm)" = "Linux x86_64" ]; then
  Scripts/install-dependencies.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
  build --target=aarch64-linux-gnu -static
  echo -n "NEON: " && qemu-aarch64 $program
fi
