#!/usr/bin/env bash
# package.sh [CMAKE OPTION...]: in the chroot, builds the installer and the zip into build/packages.
set -euo pipefail
# shellcheck source=packaging/windows/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

prepare_windows "$@"
install_missing nsis
build build litelens litelens-cli tflite-profiler

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$root/build/CMakeCache.txt")
name=litelens-$version-windows-x86_64
stage=$root/build/stage
output=$root/build/packages
rm -rf "$stage" "$output"
mkdir -p "$output"
cmake --install "$root/build" --prefix "$stage/$name" >/dev/null
cd "$stage"
find . \( -name '*.exe' -o -name '*.dll' \) -exec x86_64-w64-mingw32ucrt-strip {} +
cmake -E tar cf "$output/$name.zip" --format=zip "$name"

# Each by its name, since the user's own files may lie in the same folders.
# shellcheck disable=SC2016 # NSIS expands it.
find "$name" -mindepth 1 -depth \( -type d -printf RMDir -o -printf Delete \) \
  -printf ' "$INSTDIR/%P"\n' | sed 's,/,\\,g' >remove_files.nsh
makensis -V2 -WX -INPUTCHARSET UTF8 -DVERSION="$version" -DFILES="$stage/$name" \
  -DREMOVE_FILES="$stage/remove_files.nsh" -DOUTPUT="$output/$name-setup.exe" \
  "$root/packaging/windows/installer.nsi"
