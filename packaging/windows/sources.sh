# shellcheck shell=bash
# Sourced by libraries.sh: turns a Debian source package into an installed library, once.

shopt -s extglob
prefix=/opt/windows/prefix
work=/opt/windows/work
toolchain=$(realpath "$(dirname "${BASH_SOURCE[0]}")/toolchain.cmake")
triplet=x86_64-w64-mingw32ucrt
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
mkdir -p "$prefix"/{include,lib/pkgconfig,licenses}

# unpack PACKAGE: into ./source, with Debian's patches. apt checks both parts against the signed
# index, so the .dsc, which some mirrors lack, is not needed.
unpack() {
  local suite
  # Of the suites that have the newest version, the last: that is the one for security fixes.
  suite=$(apt-cache madison "$1" | awk '/Sources$/ && $3 == (newest = newest ? newest : $3) {
    suite = $6 } END { print suite }')
  rm -rf download
  mkdir -p download/source
  (
    cd download || exit
    for part in tar diff; do
      apt-get source -qq -o APT::Sandbox::User=root --$part-only "$1/${suite%/*}"
    done
    tar -xf ./*.orig.tar.@(gz|bz2|xz) -C source --strip-components=1
    tar -xf ./*.debian.tar.* -C source
    dpkg-source --before-build source
  )
  mv download/source source
  rm -r download
}

# library PACKAGE COMMAND...: runs the command in a folder that holds ./source. A run that was
# stopped goes on from its last object; another command builds the library again.
library() {
  local package=$1 recipe
  shift
  recipe="$* $(declare -f "$1")"
  mkdir -p "$work/$package"
  cd "$work/$package" || return
  [[ ! -f built || $(<built) != "$recipe" ]] || return 0
  echo "== $package"
  [[ -d source ]] || unpack "$package"
  "$@"
  {
    echo "Built from Debian's source package $package, version" \
      "$(dpkg-parsechangelog -l source/debian/changelog -S Version)."
    cat source/debian/copyright
  } >"$prefix/licenses/$package.txt"
  echo "$recipe" >built
}

# with_cmake [OPTION...]: a later option overrides an earlier one.
with_cmake() {
  cmake -S source -B build -G Ninja --toolchain "$toolchain" -Wno-dev --no-warn-unused-cli \
    --log-level=WARNING -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_MESSAGE=NEVER \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
  cmake --build build
  cmake --install build
}

# from_files NAME FLAGS SOURCE...: for a library whose own build cannot make one for Windows.
from_files() {
  local name=$1 flags=$2 file
  mkdir -p build
  for file in "${@:3}"; do
    # shellcheck disable=SC2086 # Several flags.
    ccache $triplet-gcc -O2 -DNDEBUG $flags -c "$file" -o "build/${file##*/}.o"
  done
  $triplet-ar rcs "$prefix/lib/lib$name.a" build/*.o
}

# describe MODULE LIBS [CFLAGS]: for pkg-config.
describe() {
  printf '%s\n' "Name: $1" "Description: $1" "Version: 1" "Libs: -L$prefix/lib $2" \
    "Cflags: -I$prefix/include ${3:-}" >"$prefix/lib/pkgconfig/$1.pc"
}

# headers_of PACKAGE...: installed libraries that are only headers, and so the same on every system.
headers_of() {
  local package
  for package; do
    dpkg --listfiles "$package" | sed -n -E 's,^/usr/(include|lib/cmake|share/(cmake|eigen3))/,\1/,p' |
      rsync -lt --files-from=- /usr "$prefix"
    cp "/usr/share/doc/$package/copyright" "$prefix/licenses/$package.txt"
  done
}
