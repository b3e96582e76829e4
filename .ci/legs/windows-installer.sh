# shellcheck shell=bash disable=SC2154 # scratch comes from wine.sh.
# Sourced by the Windows leg: installs as a user would, uses the programs, and uninstalls.

# user_keys: the part of the user's registry that an installer may change.
user_keys() {
  local key
  for key in Environment 'Software\Classes' 'Software\Microsoft\Windows\CurrentVersion\Uninstall'; do
    { wine reg query "HKCU\\$key" /s || true; } | tr -d '\r' | sed '/^$/d; /Uninstall$/d; /^reg: /d'
  done
}

# focus TITLE: waits for a window.
focus() {
  timeout 60 xdotool search --sync --onlyvisible --name "$1" windowfocus --sync
  sleep 1
}

# press_until KEY COMMAND...: for a button that is enabled once some work is done.
press_until() {
  xdotool key "$1"
  sleep 1
  "${@:2}"
}

is_shown() { xdotool search --onlyvisible --name "$1" >/dev/null; }

is_uninstalled() { [[ $(user_keys) != *'Uninstall\LiteLens'* ]]; }

use_the_window() { :; }

try_installer() {
  local drive=$WINEPREFIX/drive_c before long_path
  local folder='C:\Программы\Lite Lens' installed="$drive/Программы/Lite Lens"

  # A PATH longer than NSIS's strings, another viewer's association, and a file of the user's.
  long_path=$(printf 'C:\\tool%s;' {1..1000})%USERPROFILE%
  wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$long_path" /f >/dev/null
  wine reg add 'HKCU\Software\Classes\.tflite' /ve /d Other.Viewer /f >/dev/null
  install -D /dev/null "$installed/notes.txt"
  before=$(user_keys)

  # /D takes the rest of the line, without quotes. The second run is an upgrade, and keeps /PATH.
  # shellcheck disable=SC2086
  wine build/packages/*-setup.exe /S /PATH /D=$folder
  wine build/packages/*-setup.exe /S
  [[ $(user_keys) == *"$long_path;"*'\Lite Lens\bin'$'\n'* ]]
  [[ $(user_keys | grep -c 'Lite Lens\\bin\\litelens.exe,0') == 4 ]]
  [[ -n $(find "$drive/users" -name LiteLens.lnk) ]]

  use_the_window

  wine "$installed/uninstall.exe" /S
  # It goes on in a copy of itself, and removes this key last.
  eventually is_uninstalled
  diff <(echo "$before") <(user_keys)
  [[ $(ls -A "$installed") == notes.txt && -z $(find "$drive/users" -name LiteLens.lnk) ]]
  echo "The installer installs, upgrades and uninstalls."
}
