#!/usr/bin/env bash
# run.sh [MODEL]: install what is missing, build, and open MODEL or the bundled sample.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# shellcheck disable=SC2119 # The arguments are for the window, not for CMake.
prepare
build build litelens litelens-cli tflite-profiler
if (($# == 0)); then
  set -- "$root/resources/sample/shapes_f32.tflite"
fi
exec "$root/build/bin/litelens" "$@"
