# shellcheck shell=bash
# Sourced by run.sh, test.sh and CI: installs or names what is missing, and configures a build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Lets clones in other folders share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

# A row is a package of both Debian and Ubuntu, then how a system without apt shows that it has the
# same thing: by a program, a header or a pkg-config module. The build can do without the others.
dependencies='
  g++                   program  c++
  cmake                 program  cmake
  ninja-build           program  ninja
  pkg-config            program  pkg-config
  flatbuffers-compiler  program  flatc
  ccache
  mold
  qt6-base-dev          module   Qt6Widgets
  qt6-svg-dev           module   Qt6Svg
  qt6-qpa-plugins
  qt6-wayland
  libgl-dev             header   GL/gl.h
  libqcustomplot-dev    header   qcustomplot.h
  fonts-inter
  libflatbuffers-dev    header   flatbuffers/flatbuffers.h
  libprotozero-dev      header   protozero/pbf_reader.hpp
  libfmt-dev            header   fmt/format.h
  libfast-float-dev     header   fast_float/fast_float.h
  libcli11-dev          header   CLI/CLI.hpp
  nlohmann-json3-dev    header   nlohmann/json.hpp
  libhwy-dev            header   hwy/highway.h
  libeigen3-dev         module   eigen3
  libgemmlowp-dev       header   gemmlowp/fixedpoint/fixedpoint.h
  libfarmhash-dev       header   farmhash.h
  libutf8proc-dev       module   libutf8proc
  libminizip-dev        module   minizip
  zlib1g-dev            header   zlib.h
  libhdf5-dev           module   hdf5
  libjpeg-dev           header   jpeglib.h
  libpng-dev            module   libpng
  libexif-dev           module   libexif
  libstb-dev            module   stb
  libwebp-dev           module   libwebp
  libtiff-dev           module   libtiff-4
  libgif-dev            header   gif_lib.h
  libsndfile1-dev       module   sndfile
  libsoxr-dev           module   soxr
  libgtest-dev          header   gtest/gtest.h
  libgmock-dev          header   gmock/gmock.h
'

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

apt_offers() { [[ $(LC_ALL=C apt-cache policy "$1") == *'Candidate: '[0-9]* ]]; }

# install_missing PACKAGE...
install_missing() {
  if ! has_apt; then
    echo "This needs Debian or Ubuntu, to install: $*" >&2
    return 2
  fi
  local package missing=() unknown=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat ' ${db:Status-Status}' "$package" 2>/dev/null) == \
      *' installed'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 2
    fi
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  # One broken third-party source fails the update, though the system's own lists have arrived.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" && return
  for package in "${missing[@]}"; do apt_offers "$package" || unknown+=("$package"); done
  if ((${#unknown[@]})); then
    echo "This system does not offer: ${unknown[*]}. Building needs Debian 12, or Ubuntu 24.04" \
      "with its universe section, or later. See docs/install.md for older systems." >&2
  fi
  return 2
}

# is_present program|header|module NAME
is_present() {
  case $1 in
    program) command -v "$2" ;;
    module) pkg-config --exists "$2" ;;
    header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | "${CXX:-c++}" -E -x c++ - ;;
  esac &>/dev/null
}

# Only names them: CMake may still find what lies in a prefix of the user's own.
name_missing_dependencies() {
  local package kind name missing=()
  while read -r package kind name; do
    [[ -z $kind ]] || is_present "$kind" "$name" ||
      missing+=("${kind/module/pkg-config module} $name (Debian's $package)")
  done <<<"$dependencies"
  ((${#missing[@]})) || return 0
  echo "Not found; install them with this system's package manager:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  is_present program cmake || return 2
}

install_dependencies() {
  if ! has_apt; then
    name_missing_dependencies
    return
  fi
  local package packages=()
  while read -r package _; do [[ -z $package ]] || packages+=("$package"); done <<<"$dependencies"
  install_missing "${packages[@]}"
  # Newer releases have moved the SVG plugins out of the library's package.
  if apt_offers qt6-svg-plugins; then install_missing qt6-svg-plugins; fi
}

# configure FOLDER [CMAKE OPTION...]
# A first build is much faster from unity files. An existing folder keeps its settings.
configure() {
  local folder=$root/$1
  shift
  if [[ ! -f $folder/build.ninja ]]; then
    cmake -S "$root" -B "$folder" -G Ninja -DCMAKE_UNITY_BUILD=ON --log-level=WARNING "$@"
  elif (($#)); then
    cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
  fi
}

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# build FOLDER [TARGET...]
build() {
  ninja -C "$root/$1" -j "$jobs" "${@:2}"
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  ctest --test-dir "$root/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

prepare() {
  install_dependencies
  configure build "$@"
}
