#!/usr/bin/env bash
# check_versions.sh FILE...: fails if one needs more of the C or C++ library than Ubuntu 22.04 has.
set -euo pipefail

declare -A newest=([GLIBC]=2.35 [GLIBCXX]=3.4.30 [CXXABI]=1.3.13 [GCC]=12.0.0)
status=0
for file; do
  needs=$(LC_ALL=C objdump --private-headers "$file" | sed -n '/^Version References:/,$s/.* //p')
  for need in $needs; do
    family=${need%%_*} version=${need#*_}
    # GLIBC_ABI_DT_RELR is of 2.36. It sorts after every number, as does GLIBC_PRIVATE.
    limit=${newest[$family]:-$version}
    if ! printf '%s\n' "$version" "$limit" | sort --version-sort --check=quiet; then
      echo "$file needs $need, which is newer than ${family}_$limit." >&2
      status=1
    fi
  done
done
exit $status
