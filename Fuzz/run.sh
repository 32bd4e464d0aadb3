#!/usr/bin/env bash
# Builds the libFuzzer targets with AddressSanitizer, and runs each for some seconds.
#
#     run.sh SECONDS [Format|Where|Rows|Shapes|Sources]...
#
# CONFIGURATION=debug builds in a fraction of the time and runs far slower, which is enough to keep the targets working.
set -euo pipefail
cd "$(dirname "$0")"
seconds=$1
shift
configuration=${CONFIGURATION:-release}
timeout=10
[ "$configuration" = release ] || timeout=120

# A suppression matches only the frames that are kept, and those of a debug build are many.
export LSAN_OPTIONS=suppressions=leaks.txt
export ASAN_OPTIONS=quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1:malloc_context_size=100

for target in ${@:-Format Where Rows Shapes Sources}; do
  # Given as two --sanitize options, these reach the compiler in any order, and one order turns coverage off.
  swift build -c "$configuration" --product "Fuzz$target" --sanitize=fuzzer -Xswiftc -sanitize=fuzzer,address \
    -Xswiftc -enable-testing
  corpus=.build/corpus/$target log=.build/$target.log
  mkdir -p "$corpus"
  if ! ".build/$configuration/Fuzz$target" -use_value_profile=1 -max_total_time="$seconds" -max_len=640 -timeout="$timeout" \
    -dict="Dictionaries/${target/Shapes/Rows}.dict" -artifact_prefix=".build/$target-" "$corpus" "Seeds/$target" >"$log" 2>&1; then
    grep -av '^#[0-9]' "$log" | tail -n 60
    exit 1
  fi
  summary=$(grep -aE 'DONE +cov: [1-9]' "$log") || {
    echo "$target: no coverage was measured; see Fuzz/$log" >&2
    exit 1
  }
  echo "$target: $summary"
done
