# shellcheck shell=bash disable=SC2154 # scratch comes from wine.sh.
# Sourced by the Windows leg: installs as a user would, uses the programs, and uninstalls.

# user_keys: the part of the registry that an installer may change.
user_keys() {
  local key
  for key in HKCU\\{Environment,Software\\Classes} HKCR\\{,LiteLens}.{tflite,litertlm,litelens} \
    'HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall'; do
    { wine reg query "$key" /s || true; } | tr -d '\r' | sed '/^$/d; /Uninstall$/d; /^reg: /d'
  done
}

is_shown() { xdotool search --onlyvisible --name "$1" >/dev/null; }

# type_into TITLE KEY [TEXT]: waits for that window, presses a key, and types.
type_into() {
  eventually is_shown "$1"
  xdotool search --onlyvisible --name "$1" windowfocus --sync
  # Not to that window by its number: Return may close it before the key is released.
  xdotool sleep 2 key "$2" sleep 1 type "${3:-}"
}

is_uninstalled() { [[ $(user_keys) != *'Uninstall\LiteLens'* ]]; }

# use_the_window INSTALLED_FOLDER
use_the_window() {
  local models=$WINEPREFIX/drive_c/модели model='模型 1'
  mkdir "$models"
  cp "$1/share/litelens/sample/shapes_f32.tflite" "$models/$model.tflite"
  cp -r "$1/share/litelens/sample/data" "$WINEPREFIX/drive_c"
  wine start "C:\\модели\\$model.tflite"

  type_into '1.tflite' ctrl+r
  type_into '^Profile$' ctrl+a 'C:\data'
  type_into '^Profile$' Return
  sleep 5
  type_into '1.tflite' ctrl+e
  type_into '^Export' Return
  eventually test -s "$models/${model}_profile.csv"
  wine "$1/bin/tflite-profiler.exe" "$models/$model.tflite" --dataset 'C:\data' --output - |
    cmp - "$models/${model}_profile.csv"

  type_into '1.tflite' ctrl+shift+n
  type_into '^Quantize$' ctrl+a 'C:\data'
  type_into '^Quantize$' Return
  eventually test -s "$models/${model}_int8.tflite"
  wine "$1/bin/litelens-cli.exe" info "$models/${model}_int8.tflite" | grep INT8 -i >/dev/null

  # A running program is neither replaced nor half removed.
  if wine build/packages/*-setup.exe /S; then return 1; fi
  wine taskkill /f /im litelens.exe >/dev/null
  echo "The window opens a model by its association, profiles it and quantizes it."
}

try_installer() {
  local drive=$WINEPREFIX/drive_c before long_path
  local folder='C:\Программы\Lite Lens' installed="$drive/Программы/Lite Lens"

  # A PATH longer than NSIS's strings, another viewer's association, and a file of the user's.
  long_path=$(printf 'C:\\tool%s;' {1..1000})%USERPROFILE%
  wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d "$long_path" /f >/dev/null
  wine reg add 'HKCR\.tflite' /ve /d Other.Viewer /f >/dev/null
  install -D /dev/null "$installed/notes.txt"
  before=$(user_keys)

  # /D takes the rest of the line, without quotes. The second run is an upgrade, and keeps /PATH.
  # shellcheck disable=SC2086
  wine build/packages/*-setup.exe /S /PATH /D=$folder
  wine build/packages/*-setup.exe /S
  [[ $(user_keys) == *"$long_path;"*'\Lite Lens\bin'$'\n'* ]]
  [[ $(user_keys | grep -c 'Lite Lens\\bin\\litelens.exe,0') == 4 ]]
  [[ -n $(find "$drive/users" -name LiteLens.lnk) ]]

  use_the_window "$installed"

  wine "$installed/uninstall.exe" /S
  # It goes on in a copy of itself, and removes this key last.
  eventually is_uninstalled
  diff <(echo "$before") <(user_keys)
  [[ $(ls -A "$installed") == notes.txt && -z $(find "$drive/users" -name LiteLens.lnk) ]]
  echo "The installer installs, upgrades and uninstalls."
}
