#!/bin/sh
# Builds the fuzzer under ASan and UBSan, and runs each named target (default: all) in turn.
#   tests/fuzz/run.sh [SECONDS [TARGET...]]
# An input that breaks a target is saved in build-fuzz/found. Fix the fault, then keep the input as
# tests/fuzz/regressions/<target>-<what it broke>.
set -eu
cd "$(dirname "$0")/../.."
seconds=${1:-600}
[ $# -gt 0 ] && shift

cmake -S . -B build-fuzz -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_C_COMPILER=clang-19 \
  -DCMAKE_CXX_COMPILER=clang++-19 -DLITELENS_WINDOW=OFF -DLITELENS_SANITIZE=address,undefined \
  -DLITELENS_FUZZ=ON
cmake --build build-fuzz --target litelens-fuzz

# shellcheck disable=SC2046 # One word each.
[ $# -gt 0 ] || set -- $(build-fuzz/bin/litelens-fuzz --list)

mkdir -p build-fuzz/found
for target; do
  corpus=build-fuzz/corpus/$target
  build-fuzz/bin/litelens-fuzz "--target=$target" "--seeds=$corpus"
  build-fuzz/bin/litelens-fuzz "--target=$target" "-max_total_time=$seconds" -timeout=30 \
    "-artifact_prefix=build-fuzz/found/$target-" -print_final_stats=1 "$corpus"
done
