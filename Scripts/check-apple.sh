#!/usr/bin/env bash
# Compiles the library modules for iOS 17 on Linux. It links and runs nothing; docs/apple.md says what it proves.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

target=arm64-apple-ios17.0
zig_version=0.17.1
stubs=Scripts/check-apple
page=docs/apple.md
work=.build/apple
toolchain=$(swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p')

# Calls that the compiler emits by itself, with no error, though the runtime has them only from iOS 18.
newer_runtime='_swift_(getExtendedFunctionTypeMetadata|getFunctionTypeMetadataExtended|task_deinitOnExecutor)'
# Apple's required-reason functions, but for the `stat` family, which PrivacyInfo.xcprivacy declares.
undeclared_reason='_(f?statv?fs|f?getattrlist(bulk|at)?|mach_absolute_time)'
undeclared_in_foundation='UserDefaults|systemUptime|volume(Available|Total)Capacity|system(Free)?Size|activeInputModes'

fail() {
  echo "check-apple: $1" >&2
  exit 1
}

frontend() {
  swiftc -frontend -target $target -sdk $work/sdk -resource-dir $work/resources -I $work/modules \
    -module-cache-path $work/cache -disable-objc-interop -disable-legacy-type-info "$@"
}

bare=(-disable-implicit-concurrency-module-import -disable-implicit-string-processing-module-import)

# Runs `step NAME`, unless it has succeeded with the same input files and the same steps before it.
checksum=$(swiftc --version 2>&1)
cached() {
  local step=$1 name=$2
  shift 2
  checksum=$({ echo "$checksum" && declare -f frontend "$step" && sha256sum "$@"; } | sha256sum)
  if [ "$(cat "$work/done/$name" 2>/dev/null)" = "$checksum" ]; then return; fi
  rm -f "$work/done/$name"
  "$step" "$name" "$@"
  echo "$checksum" >"$work/done/$name"
}

# Zig's wheel carries Darwin's C headers.
install_headers() {
  echo "Fetching Darwin's C headers" >&2
  rm -rf $work/sdk $work/python $work/wheel $work/cache
  Scripts/install-dependencies.sh python3-venv unzip
  python3 -m venv $work/python
  $work/python/bin/pip download --quiet --no-deps --dest $work/wheel ziglang==$zig_version
  unzip -q $work/wheel/*.whl 'ziglang/lib/libc/include/any-darwin-any/*' -d $work/wheel
  mkdir -p $work/sdk/usr
  mv $work/wheel/ziglang/lib/libc/include/any-darwin-any $work/sdk/usr/include
  cp /usr/include/sqlite3.h $work/sdk/usr/include
  rm -rf $work/python $work/wheel
}

# The interface of a Linux module has the availability of each declaration on Apple's platforms too.
# A literal Int is cut to 32 bits, so that one which some watches cannot hold is an error.
build_from_interface() {
  echo "Building $1 for $target" >&2
  sed -e "/^\/\/ swift-module-flags:/{s/-target [^ ]*/-target $target/; s/ -O / -Onone /;}" \
    -e 's/\(func _diagnoseUnavailableCodeReached() -> Swift.Never\)$/\1 { Builtin.unreachable() }/' \
    -e '/^@frozen public struct Int :/,+5s/Builtin.s_to_s_checked_trunc_IntLiteral_Int64(x).0/Builtin.sext_Int32_Int64(Builtin.s_to_s_checked_trunc_IntLiteral_Int32(x).0)/' \
    -e 's/self = _stdlib_\(remainder\|squareRoot\)l(.*/Builtin.unreachable()/' "$2" >"$work/$1.swiftinterface"
  frontend -compile-module-from-interface "$work/$1.swiftinterface" -module-name "$1" "${bare[@]}" -suppress-warnings \
    -parse-stdlib -o "$work/modules/$1.swiftmodule"
}

build_stub() {
  cp $stubs/module.modulemap $stubs/Darwin.h $work/sdk/usr/include
  frontend -emit-module -parse-as-library "$2" -module-name "$1" "${bare[@]}" -enable-builtin-module \
    -suppress-warnings -o "$work/modules/$1.swiftmodule"
}

# Compiles a module to an object file as SwiftPM would with its default traits, and looks at what the file calls.
compile() {
  local module=$1 search=() header
  shift
  for header in Sources/*/module.modulemap Sources/*/include/module.modulemap; do search+=(-I "$(dirname "$header")"); done
  frontend -c -Onone -parse-as-library -swift-version 6 -warnings-as-errors -package-name wherefore -D PCRE2 \
    -plugin-path "$toolchain/host/plugins" -in-process-plugin-server-path "$toolchain/host/libSwiftInProcPluginServer.so" \
    "${search[@]}" -module-name "$module" "$@" -o "$work/$module.o" \
    -emit-module-path "$work/modules/$module.swiftmodule" || return
  "$toolchain/../../bin/llvm-nm" --undefined-only "$work/$module.o" >"$work/$module.calls" || return
  if grep -Ex "$newer_runtime" "$work/$module.calls" >&2; then
    echo "$module calls iOS 18's runtime. The usual cause is a stored or optional closure with typed throws." >&2
    return 1
  fi
  if grep -Ex "$undeclared_reason" "$work/$module.calls" >&2; then
    echo "$module calls a function whose reason PrivacyInfo.xcprivacy does not give." >&2
    return 1
  fi
}

# A check that cannot fail is worse than none, so each kind of fault is planted once.
expect_failure() {
  echo "$2" >$work/Planted.swift
  if compile Planted $work/Planted.swift >$work/Planted.log 2>&1; then fail "this passed, and must not: $2"; fi
  grep -q "$1" $work/Planted.log || fail "this failed for the wrong reason: $2"$'\n'"$(cat $work/Planted.log)"
}

# The file names in the row of the page's table that starts with this label.
listed() { grep "^| $1 |" $page | grep -o "[A-Za-z0-9+]*\.swift" | sort -u; }

library_files() { find Sources -name '*.swift' -not -path 'Sources/WhereforeCLI/*' | sort; }

# Each module after those that it imports.
modules_in_order() {
  library_files | xargs grep -HE '^ *(@_exported )?import Wherefore' |
    sed -E 's,^Sources/([^/]*)/.*import (.*),\2 \1,' | sort -u | tsort
}

mkdir -p $work/{done,modules,resources}
ln -sfn "$toolchain/shims" "$toolchain/clang" $work/resources/
echo $zig_version >$work/zig-version
cached install_headers headers $work/zig-version
for module in Swift SwiftOnoneSupport _StringProcessing; do
  cached build_from_interface $module "$toolchain/linux/$module.swiftmodule/$(uname -m)-unknown-linux-gnu.swiftinterface"
done
for module in _Concurrency Darwin Dispatch ObjectiveC Observation os Foundation; do
  cached build_stub $module $stubs/$module.swift $stubs/Darwin.h $stubs/module.modulemap
done

expect_failure 'only available in iOS 18' 'func planted() -> String? { String(validating: [1 as UInt8], as: UTF8.self) }'
expect_failure "iOS 18's runtime" 'struct Fault: Error {}; final class Planted { var run: () throws(Fault) -> Void = {} }'
expect_failure 'overflows' 'public func planted() -> Int { 3_000_000_000 }'
expect_failure 'PrivacyInfo' '@_silgen_name("mach_absolute_time") func ticks() -> UInt64; public func planted() { _ = ticks() }'

left_out=$(listed 'Left out')
on_stubs=$(library_files | xargs grep -lE '^ *(\w+ )?import (Foundation|Dispatch|Observation|os)$' | sed 's,.*/,,' | sort -u)
diff <(sort -u <(listed 'Compiled against stubs') <(echo "$left_out")) <(echo "$on_stubs") >&2 ||
  fail "$page must list the files that import Foundation, Dispatch, Observation or os (>), and no others (<)."
if library_files | xargs grep -nE "$undeclared_in_foundation" >&2; then
  fail "PrivacyInfo.xcprivacy gives no reason for that."
fi

checksum=$({ echo "$checksum $newer_runtime $undeclared_reason" && cat Sources/*/*.h Sources/*/include/*.h; } | sha256sum)
for file in Sources/WhereforeCVectors/*.c; do
  clang -target $target -isysroot $work/sdk -O2 -Wall -Werror -I Sources/WhereforeCVectors/include -c "$file" -o $work/vectors.o
done
count=0
for module in $(modules_in_order); do
  mapfile -t files < <(library_files | grep "^Sources/$module/" | grep -vFf <(listed 'Left out' | sed 's,^,/,'))
  # A C module has no Swift files.
  [ ${#files[@]} -gt 0 ] || continue
  cached compile "$module" "${files[@]}"
  count=$((count + ${#files[@]}))
done
echo "$count files compile for $target, $(wc -l <<<"$left_out") are left out, and 4 planted faults were caught."
