#!/usr/bin/env bash
# bundle.sh PREFIX: make an installed tree self-contained, with the Debian libraries that it needs.
set -euo pipefail
prefix=$1
here=$(dirname "${BASH_SOURCE[0]}")
licenses=$prefix/share/doc/litelens/licenses
mkdir -p "$prefix/lib" "$licenses" "$prefix/share/litelens/fonts"

copied=()
bundle() {
  install -D -m 644 "$1" "$2"
  copied+=("$(realpath "$1")")
}

plugins=$(/usr/lib/qt6/bin/qtpaths --plugin-dir)
for plugin in platforms/libq{xcb,wayland-generic,offscreen}.so \
  wayland-shell-integration/libxdg-shell.so wayland-decoration-client/libbradient.so \
  imageformats/libqsvg.so iconengines/libqsvgicon.so \
  platforminputcontexts/libcomposeplatforminputcontextplugin.so; do
  bundle "$plugins/$plugin" "$prefix/plugins/$plugin"
done
printf '[Paths]\nPrefix = ..\nPlugins = plugins\n' >"$prefix/bin/qt.conf"

# For a system without any font.
for font in /usr/share/fonts/opentype/inter/Inter-{Regular,SemiBold}.otf; do
  bundle "$font" "$prefix/share/litelens/fonts/${font##*/}"
done

# The C and C++ libraries belong to the host.
programs=("$prefix"/bin/{litelens,litelens-cli,tflite-profiler})
mapfile -t libraries < <(ldd "${programs[@]}" "$prefix"/plugins/*/*.so |
  awk '$2 == "=>" { print $3 }' | sort -u |
  grep -Ev '/lib(c|m|dl|rt|pthread|resolv|mvec|stdc\+\+|gcc_s)\.so')
for library in "${libraries[@]}"; do
  bundle "$library" "$prefix/lib/${library##*/}"
done

# Debian's expat takes arc4random_buf from glibc 2.36. Linked anew, it takes that from libbsd,
# which X11's libraries bring along.
c++ -shared -s -o "$prefix/lib/libexpat.so.1" -Wl,-soname,libexpat.so.1 -Wl,--as-needed \
  -Wl,--whole-archive -l:libexpat.a -Wl,--no-whole-archive -l:libbsd.so.0

# An RPATH, unlike a RUNPATH, also holds for the libraries' own dependencies and for plugins.
for file in "$prefix"/lib/*.so* "$prefix"/plugins/*/*.so; do
  [[ -z $(patchelf --print-rpath "$file") ]] || patchelf --remove-rpath "$file"
done
# shellcheck disable=SC2016 # The loader expands $ORIGIN.
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "${programs[@]}"

"$here/check_versions.sh" "${programs[@]}" "$prefix"/lib/*.so* "$prefix"/plugins/*/*.so

# Debian lists some files under /lib and others under /usr/lib.
for package in $({ dpkg-query --search "${copied[@]}" "${copied[@]#/usr}" 2>/dev/null || true; } |
  cut -d: -f1 | sort -u); do
  install -m 644 "/usr/share/doc/$package/copyright" "$licenses/$package"
done
# Debian's notices refer to these for the full texts, and other systems lack them.
cp -rL /usr/share/common-licenses "$licenses"
install -m 644 "$here/../../LICENSE" "$prefix/share/doc/litelens/LICENSE"
install -m 755 "$here/register.sh" "$prefix/register.sh"
