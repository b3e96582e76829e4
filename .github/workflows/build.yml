name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:${{ matrix.release }}
    strategy:
      fail-fast: false
      matrix:
        release: [12, 13]
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-debian${{ matrix.release }}-${{ github.sha }}
          restore-keys: ccache-debian${{ matrix.release }}-
      - run: packaging/test.sh -DLITELENS_WERROR=ON
      - run: packaging/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: debian${{ matrix.release }}
          path: |
            build/packages/*.deb
            build/packages/*.tar.gz
          if-no-files-found: error

  # The code needs GCC or Clang, so Windows is built with MinGW, and first tested under wine.
  windows-build:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged # The build makes a chroot.
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: packaging/package.sh windows
      - run: .ci/platforms windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: |
            build/packages/*.exe
            build/packages/*.zip
          if-no-files-found: error

  windows:
    needs: windows-build
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows
      - name: Install
        run: Start-Process (Get-Item *.exe).FullName '/S', '/D=C:\LiteLens' -Wait
      - name: Draw, profile and quantize the sample
        shell: bash
        run: |
          PATH=/c/LiteLens/bin:$PATH
          sample=C:/LiteLens/share/litelens/sample
          litelens $sample/shapes_f32.tflite --screenshot window.png
          tflite-profiler $sample/shapes_f32.tflite --dataset $sample/data --output profile.csv
          litelens-cli quantize $sample/shapes_f32.tflite --dataset $sample/data --output int8.tflite
          test -s window.png -a -s profile.csv -a -s int8.tflite

  macos:
    runs-on: macos-15
    env:
      VCPKG_ROOT: ${{ github.workspace }}/build-vcpkg-root
      CTEST_PARALLEL_LEVEL: 3
    steps:
      - uses: actions/checkout@v4
      - id: baseline
        run: echo "commit=$(jq -r '."builtin-baseline"' vcpkg.json)" >>"$GITHUB_OUTPUT"
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          ref: ${{ steps.baseline.outputs.commit }}
          path: build-vcpkg-root
          fetch-depth: 0
      - run: brew install autoconf autoconf-archive automake libtool ninja pkgconf
      - id: libraries
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/vcpkg/archives
          key: vcpkg-macos-${{ hashFiles('vcpkg.json', 'packaging/vcpkg/**') }}
      - run: cmake --preset macos
      # Qt takes long to build, so it is kept even if a later step fails.
      - if: steps.libraries.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/vcpkg/archives
          key: ${{ steps.libraries.outputs.cache-primary-key }}
      - run: cmake --workflow --preset macos
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/packages/*.dmg
          if-no-files-found: error
