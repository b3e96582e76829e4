# shellcheck shell=bash
# Sourced by the Windows leg's parts: a display and a fresh wine, which end with the script.

# shellcheck source=packaging/setup.sh
source packaging/setup.sh
install_missing wine wine64 xvfb xdotool fonts-{inter,liberation} python3 >&2

scratch=$(mktemp -d)
export DISPLAY=:71 WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
Xvfb $DISPLAY -screen 0 1600x1000x24 -nolock &>/dev/null &
display=$!
trap 'wineserver --kill --wait; kill $display; rm -rf "$scratch"' EXIT

# eventually COMMAND...
eventually() {
  for _ in {1..120}; do
    "$@" && return
    sleep 0.5
  done
  echo "After a minute, still not: $*" >&2
  return 1
}

eventually xdotool getdisplaygeometry &>/dev/null
mkdir "$WINEPREFIX"
# Or each program would start wine's services anew.
wineserver --persistent &>/dev/null
wineboot --init &>/dev/null

# unpack_zip: puts the portable programs in $scratch/bin, under the names that they have on Linux.
unpack_zip() {
  local program
  cmake -E chdir "$scratch" cmake -E tar xf "$root"/build/packages/*.zip
  mkdir -p "$scratch/bin"
  for program in "$scratch"/litelens-*/bin/*.exe; do
    printf '#!/bin/sh\nexec wine %s "$@"\n' "$program" |
      install /dev/stdin "$scratch/bin/$(basename "$program" .exe)"
  done
}
