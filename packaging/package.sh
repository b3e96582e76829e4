#!/usr/bin/env bash
# Builds the .deb and the self-contained archive into build/packages.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

prepare "$@"
install_missing dpkg-dev file patchelf
build build litelens litelens-cli tflite-profiler
cpack --config "$root/build/CPackConfig.cmake" -B "$root/build/packages"
