#!/usr/bin/env bash
# Builds a .deb for this release into build/packages and, on Debian 12, the self-contained archive.
# `package.sh windows` builds the installer and the portable zip instead, in a chroot. Needs root.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

if [[ ${1:-} == windows ]]; then
  # shellcheck source=packaging/chroots.sh
  source "$root/packaging/chroots.sh"
  take_sources
  make_windows_chroot
  in_chroot windows packaging/windows/package.sh "${@:2}"
  install -D -v -m 644 -t "$root/build/packages" "$chroots"/windows/src/build/packages/*
  exit
fi

prepare "$@"
install_missing dpkg-dev file
build build litelens litelens-cli tflite-profiler

pack() { cpack --config "$root/build/CPackConfig.cmake" -B "$root/build/packages" -G "$1"; }
pack DEB

# What is built against a newer C library would not start on the systems that need the archive.
if dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" gt 2.36; then
  echo "The archive is left out. Build it on Debian 12; it then runs on this system too." >&2
else
  install_missing patchelf libexpat1-dev libbsd0
  pack TGZ
fi
