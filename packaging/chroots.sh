# shellcheck shell=bash disable=SC2154 # root and jobs come from packaging/setup.sh.
# Sourced by package.sh and .ci/platforms: bare Debian systems, with a copy of the sources in /src.

chroots=${LITELENS_CHROOTS:-/var/tmp/litelens-platforms}

# One copy for the whole run, so that the working tree can be edited meanwhile.
take_sources() {
  if ((EUID != 0)); then
    echo "This makes a chroot, so run it as root." >&2
    return 2
  fi
  install_missing debootstrap rsync git ccache
  mkdir -p "$chroots"
  sources=$(mktemp -d)
  trap 'rm -rf "$sources"' EXIT
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    rsync -lp --from0 --files-from=- --ignore-missing-args "$root" "$sources"
  chmod 755 "$sources"
  # shellcheck disable=SC2034 # For .ci/platforms.
  sources_digest=$(cd "$sources" && find . -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
}

# mirror_of LABEL: where this machine's apt gets that archive, if it does.
mirror_of() {
  # shellcheck disable=SC2016 # apt expands it.
  apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

# make_chroot NAME RELEASE
make_chroot() {
  local system=$chroots/$1 pristine=$chroots/$2 proxy=
  eval "$(apt-config shell proxy Acquire::http::Proxy)"
  if [[ ! -d $pristine ]]; then
    rm -rf --one-file-system "$pristine.new"
    # shellcheck disable=SC2046 # Without a mirror, debootstrap takes its default.
    http_proxy=${proxy:-${http_proxy:-}} debootstrap --variant=minbase "$2" "$pristine.new" \
      $(mirror_of Debian)
    mv "$pristine.new" "$pristine"
  fi
  if [[ ! -d $system ]]; then
    rsync -aH "$pristine/" "$system.new"
    mv "$system.new" "$system"
  fi
  cp /etc/resolv.conf /etc/hosts "$system/etc"
  apt-config dump | sed -n -E '/^Acquire::https?::Proxy/p' >"$system/etc/apt/apt.conf.d/proxy"
  # By content, so that only what changed is built again.
  rsync -rlp --checksum --delete --exclude '/build*/' "$sources/" "$system/src"
}

# in_chroot NAME COMMAND...
# The mounts and the processes end with the command. Compiled objects are shared with the host.
in_chroot() {
  local cache
  cache=$(ccache --get-config cache_dir)
  mkdir -p "$cache" "$chroots/$1"/{ccache,shared}
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount --pid --kill-child bash -euc '
    system=$1 cache=$2 shared=$3
    mount -t proc proc "$system/proc"
    mount --rbind /dev "$system/dev"
    mount --bind "$cache" "$system/ccache"
    [[ ! -d $shared ]] || mount --bind --read-only "$shared" "$system/shared"
    chroot "$system" env --ignore-environment --chdir /src "${@:4}"
    exit' bash "$chroots/$1" "$cache" "$root/../shared" \
    HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 CCACHE_DIR=/ccache \
    CMAKE_BUILD_PARALLEL_LEVEL="$jobs" "${@:2}"
}

# The chroot "windows", whose apt also offers Debian's sources and their security fixes.
make_windows_chroot() {
  make_chroot windows trixie
  local apt=$chroots/windows/etc/apt security
  security=$(mirror_of Debian-Security)
  {
    sed 's/^deb /deb-src /' "$apt/sources.list"
    [[ -z $security ]] || printf "%s $security trixie-security main\n" deb deb-src
  } >"$apt/sources.list.d/windows.list"
}
