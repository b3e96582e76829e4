#!/bin/sh
# Makes this unpacked LiteLens the current user's program for opening .tflite files.
# Run it again after moving the folder.
set -eu
prefix=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
if ! command -v update-mime-database >/dev/null; then
  echo "update-mime-database is missing. Install the package shared-mime-info and try again." >&2
  exit 2
fi

for file in mime/packages/litelens.xml icons/hicolor/scalable/apps/litelens.svg; do
  install -D -m 644 "$prefix/share/$file" "$data/$file"
done
mkdir -p "$data/applications"
{
  grep -Ev '^(Try)?Exec=' "$prefix/share/applications/litelens.desktop"
  printf 'Exec="%s/bin/litelens" %%F\n' "$prefix"
} >"$data/applications/litelens.desktop"
update-mime-database "$data/mime"
if command -v update-desktop-database >/dev/null; then
  update-desktop-database "$data/applications"
fi
echo "LiteLens now opens .tflite and .litertlm files."
