; Edits the user's PATH in memory of its own: an NSIS string would cut a long one short.

!include LogicLib.nsh
!include WinMessages.nsh

; Leaves the open key in $R0, ";PATH;" in $R1, and in $R2 where ";FOLDER;" is in it, or 0.
; $R3 is 0 if PATH was read or does not exist.
!macro ReadUserPath FOLDER
  System::Call "advapi32::RegOpenKeyExW(p -2147483647, w 'Environment', i 0, i 3, *p 0 R0)"
  System::Alloc 140000 ; Zeros, for twice the longest variable.
  Pop $R1
  System::Call "kernel32::lstrcpyW(p R1, w ';')"
  IntPtrOp $R2 $R1 + 2
  System::Call "advapi32::RegQueryValueExW(p R0, w 'Path', p 0, p 0, p R2, *i 131072) i .R3"
  ${IfThen} $R3 = 2 ${|} StrCpy $R3 0 ${|}
  System::Call "kernel32::lstrlenW(p R2) i .R4"
  ${If} $R4 > 0
    System::Call "kernel32::lstrcatW(p R1, w ';')"
  ${EndIf}
  StrCpy $R5 ";${FOLDER};"
  System::Call "shlwapi::StrStrIW(p R1, w R5) p .R2"
!macroend

; Stores $R1 without its outer semicolons.
!macro WriteUserPath
  System::Call "kernel32::lstrlenW(p R1) i .R4"
  ${If} $R4 <= 2
    DeleteRegValue HKCU Environment Path
  ${Else}
    IntOp $R4 $R4 - 1
    IntOp $R4 $R4 * 2
    IntPtrOp $R2 $R1 + $R4
    System::Call "*$R2(&i2 0)"
    IntPtrOp $R2 $R1 + 2
    System::Call "advapi32::RegSetValueExW(p R0, w 'Path', i 0, i 2, p R2, i R4)" ; REG_EXPAND_SZ
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 STR:Environment /TIMEOUT=2000
!macroend

!macro CloseUserPath
  System::Free $R1
  System::Call "advapi32::RegCloseKey(p R0)"
!macroend

!macro AddToUserPath FOLDER
  !insertmacro ReadUserPath "${FOLDER}"
  ${If} $R3 = 0
  ${AndIf} $R2 == 0
    StrCpy $R5 "${FOLDER};"
    System::Call "kernel32::lstrcatW(p R1, w R5)"
    !insertmacro WriteUserPath
  ${EndIf}
  !insertmacro CloseUserPath
!macroend

!macro RemoveFromUserPath FOLDER
  !insertmacro ReadUserPath "${FOLDER}"
  ${If} $R3 = 0
  ${AndIf} $R2 != 0
    StrLen $R4 ";${FOLDER}"
    IntOp $R4 $R4 * 2
    IntPtrOp $R5 $R2 + $R4
    System::Call "kernel32::lstrlenW(p R5) i .R4"
    IntOp $R4 $R4 * 2
    IntOp $R4 $R4 + 2
    System::Call "kernel32::RtlMoveMemory(p R2, p R5, p R4)"
    !insertmacro WriteUserPath
  ${EndIf}
  !insertmacro CloseUserPath
!macroend
