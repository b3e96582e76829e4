#!/usr/bin/env bash
# test.sh [CMAKE OPTION...]: install what is missing, build everything, and run the tests.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

prepare "$@"
build build
run_tests build
