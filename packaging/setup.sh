# shellcheck shell=bash
# Sourced by run.sh, test.sh and CI: installs missing Debian packages and configures a build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Lets clones in other folders share compiled objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

build_packages=(
  g++ cmake ninja-build ccache mold pkg-config
  qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev fonts-inter
  flatbuffers-compiler libflatbuffers-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libxnnpack-dev libpthreadpool-dev libhwy-dev libgemmlowp-dev libfarmhash-dev
  libutf8proc-dev libminizip-dev zlib1g-dev libhdf5-dev
  libjpeg-dev libpng-dev libexif-dev libstb-dev
  libgtest-dev libgmock-dev
)

# install_missing PACKAGE...
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. If the build fails, install the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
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
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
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

# build FOLDER [TARGET...]
build() {
  ninja -C "$root/$1" -j "$(nproc)" "${@:2}"
}

prepare() {
  install_missing "${build_packages[@]}"
  configure build "$@"
}
