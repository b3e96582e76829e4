#!/usr/bin/env bash
# libraries.sh HEADER_PACKAGE...: in the chroot, builds every library that LiteLens needs on Windows
# from Debian's sources, and takes over the headers of the given installed packages.
# Qt and QCustomPlot are DLLs and the others static, each without what LiteLens does not use.
set -euo pipefail
# shellcheck source=packaging/windows/sources.sh
source "$(dirname "${BASH_SOURCE[0]}")/sources.sh"

# Much quicker to compile, for code in which no profile spends its time.
lightly=(-DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG")
for_qt=("${lightly[@]}" -DBUILD_SHARED_LIBS=ON -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON
  -DQT_UNITY_BUILD=ON -DQT_BUILD_EXAMPLES=OFF -DQT_BUILD_TESTS=OFF)

qt_base() {
  local unused=(network sql dbus xml concurrent vulkan tabletevent system_zlib pkg_config
    direct2d1_1 style_windowsvista style_windows11 gif ico jpeg movie tuiotouch systemtrayicon
    textodfwriter textmarkdownwriter jalalicalendar hijricalendar islamiccivilcalendar
    graphicsview graphicseffect mdiarea wizard calendarwidget datetimeedit colordialog fontdialog
    fontcombobox lcdnumber dial toolbox splashscreen columnview datawidgetmapper undoview
    commandlinkbutton printdialog printpreviewdialog printpreviewwidget)
  unused=("${unused[@]/#/-DFEATURE_}")
  with_cmake "${for_qt[@]}" -DQT_QMAKE_TARGET_MKSPEC=win32-g++ -DINPUT_opengl=no \
    "${unused[@]/%/=OFF}"
}

zlib_and_minizip() {
  from_files z -DHAVE_UNISTD_H source/*.c
  rm -r build
  from_files minizip -Isource source/contrib/minizip/{ioapi,zip}.c
  cp source/{zlib,zconf}.h source/contrib/minizip/{ioapi,zip}.h "$prefix/include"
  describe zlib -lz
  describe minizip "-lminizip -lz"
}

hdf5() {
  with_cmake "${lightly[@]}" -DHDF5_NO_PACKAGES=ON -DHDF5_DISABLE_COMPILER_WARNINGS=ON \
    -DHDF5_BUILD_{TOOLS,UTILS,EXAMPLES,HL_LIB}=OFF -DHDF5_ENABLE_{Z_LIB,SZIP}_SUPPORT=OFF \
    -DCMAKE_C_FLAGS=-D_GNU_SOURCE
  describe hdf5 "-lhdf5 -lshlwapi" # Its own description names no library.
}

utf8proc() {
  from_files utf8proc -DUTF8PROC_STATIC source/utf8proc.c
  cp source/utf8proc.h "$prefix/include"
  describe libutf8proc -lutf8proc -DUTF8PROC_STATIC
}

farmhash() {
  from_files farmhash "" source/src/farmhash.cc
  cp source/src/farmhash.h "$prefix/include"
}

giflib() {
  from_files gif "" source/{[de]gif_lib,gif_err,gif_hash,gifalloc,openbsd-reallocarray}.c
  cp source/gif_lib.h "$prefix/include"
}

zstd() {
  from_files zstd -O1 source/lib/{common,compress,decompress}/*.[cS]
  cp source/lib/zstd{,_errors}.h "$prefix/include"
  describe libzstd -lzstd
}

jbig() {
  from_files jbig "" source/libjbig/jbig{,_ar}.c
  cp source/libjbig/jbig{,_ar}.h "$prefix/include"
}

stb() {
  from_files stb "-x c -DSTB_IMAGE_IMPLEMENTATION -DSTB_IMAGE_WRITE_IMPLEMENTATION" \
    source/stb_image{,_write}.h
  cp source/stb_image{,_write}.h "$prefix/include"
  describe stb -lstb
}

exif() {
  mkdir -p build
  echo '#define GETTEXT_PACKAGE "libexif"' >build/config.h
  echo '#include <stdint.h>' >source/libexif/_stdint.h
  from_files exif "-O1 -Ibuild -Isource" source/libexif/{,*/}*.c
  install -D -m 644 -t "$prefix/include/libexif" source/libexif/{exif-*,_stdint}.h
  describe libexif -lexif
}

# libsndfile reads MP3 only if it can also write it.
lame() {
  mkdir -p build
  (cd build && ../source/configure --quiet --host=$triplet --prefix="$prefix" \
    --disable-{shared,frontend,decoder,gtktest} CC="ccache $triplet-gcc" CFLAGS=-O1)
  for part in libmp3lame include; do make --silent -C build/$part install; done
}

soxr() {
  with_cmake -DBUILD_TESTS=OFF -DWITH_{OPENMP,LSR_BINDINGS}=OFF
  describe soxr -lsoxr
}

headers_of "$@"

library qt6-base qt_base
library qt6-svg with_cmake "${for_qt[@]}"
library qcustomplot with_cmake "${lightly[@]}" -DUSE_QT_VERSION=6

library fmtlib with_cmake -DFMT_{TEST,DOC}=OFF
library highway with_cmake -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
library flatbuffers with_cmake "${lightly[@]}" -DFLATBUFFERS_BUILD_{TESTS,FLATC,FLATHASH}=OFF
library utf8proc utf8proc
library farmhash farmhash
library zlib zlib_and_minizip
library hdf5 hdf5

library libjpeg-turbo with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON
library libpng1.6 with_cmake -DPNG_{SHARED,TESTS,TOOLS}=OFF
library libwebp with_cmake \
  -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,LIBWEBPMUX,EXTRAS}=OFF
library libzstd zstd
library xz-utils with_cmake "${lightly[@]}" -DXZ_{NLS,DOC,TOOL_{XZ,XZDEC,LZMADEC,LZMAINFO}}=OFF
library lerc with_cmake "${lightly[@]}"
library jbigkit jbig
library tiff with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF \
  -DCMAKE_C_FLAGS="-DLERC_STATIC -DLZMA_API_STATIC"
library giflib giflib
library libstb stb
library libexif exif

library libogg with_cmake -DINSTALL_DOCS=OFF
library libvorbis with_cmake
library opus with_cmake "${lightly[@]}" -DOPUS_DISABLE_INTRINSICS=ON
library flac with_cmake "${lightly[@]}" -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF \
  -DINSTALL_MANPAGES=OFF -DENABLE_MULTITHREADING=OFF -DWITH_{ASM,AVX}=OFF
library mpg123 with_cmake -S source/ports/cmake -DBUILD_{LIBOUT123,PROGRAMS}=OFF
library lame lame
library libsndfile with_cmake -DBUILD_{PROGRAMS,EXAMPLES}=OFF -DENABLE_CPACK=OFF \
  -DINSTALL_MANPAGES=OFF -DCMAKE_C_FLAGS=-DFLAC__NO_DLL
library libsoxr soxr

library googletest with_cmake -DCMAKE_CXX_FLAGS_RELEASE=-O0
