# shellcheck shell=bash
# Sourced in the chroot: installs the cross-compiler, builds the libraries, and configures a build.

# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

build_libraries() {
  local only_headers=(libcli11-dev libeigen3-dev libfast-float-dev libgemmlowp-dev libprotozero-dev
    nlohmann-json3-dev)
  # Qt's build runs the moc of the same version, and compiles a tool for this system.
  install_missing g++-mingw-w64-ucrt64 g++ cmake ninja-build make nasm pkgconf ccache dpkg-dev \
    rsync qt6-base-dev flatbuffers-compiler "${only_headers[@]}"
  "$root/packaging/windows/libraries.sh" "${only_headers[@]}"
}

# prepare_windows [CMAKE OPTION...]
prepare_windows() {
  build_libraries
  configure build --toolchain "$root/packaging/windows/toolchain.cmake" "$@"
}
