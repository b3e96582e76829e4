; Installs for the current user only. package.sh defines VERSION, FILES, REMOVE_FILES and OUTPUT.

Target amd64-unicode
Name LiteLens
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!define CLASSES Software\Classes
!define ENTRY Software\Microsoft\Windows\CurrentVersion\Uninstall\LiteLens
!define PROGRAM $INSTDIR\bin\litelens.exe
InstallDir $LOCALAPPDATA\Programs\LiteLens
InstallDirRegKey HKCU ${ENTRY} InstallLocation

!include FileFunc.nsh
!include MUI2.nsh
!include user_path.nsh

!define MUI_ICON litelens.ico
!define MUI_UNICON litelens.ico
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro EachFileType ACTION
  ; Windows shows the user's classes in HKCR. Wine shows only the machine's, which are one user's.
  WriteRegStr HKCU ${CLASSES}\LiteLens.probe "" shown
  ReadRegStr $0 HKCR LiteLens.probe ""
  DeleteRegKey HKCU ${CLASSES}\LiteLens.probe
  ${IfThen} $0 != shown ${|} SetShellVarContext all ${|}
  !insertmacro ${ACTION} tflite "TensorFlow Lite model"
  !insertmacro ${ACTION} litertlm "LiteRT-LM bundle"
  !insertmacro ${ACTION} litelens "LiteLens analysis"
  SetShellVarContext current
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

!macro Associate SUFFIX DESCRIPTION
  ReadRegStr $0 SHCTX ${CLASSES}\.${SUFFIX} ""
  ${If} $0 != LiteLens.${SUFFIX}
    WriteRegStr SHCTX ${CLASSES}\LiteLens.${SUFFIX} EarlierOwner $0
  ${EndIf}
  WriteRegStr SHCTX ${CLASSES}\LiteLens.${SUFFIX} "" "${DESCRIPTION}"
  WriteRegStr SHCTX ${CLASSES}\LiteLens.${SUFFIX}\DefaultIcon "" "${PROGRAM},0"
  WriteRegStr SHCTX ${CLASSES}\LiteLens.${SUFFIX}\shell\open\command "" '"${PROGRAM}" "%1"'
  WriteRegStr SHCTX ${CLASSES}\.${SUFFIX} "" LiteLens.${SUFFIX}
  WriteRegStr SHCTX ${CLASSES}\.${SUFFIX}\OpenWithProgids LiteLens.${SUFFIX} ""
!macroend

!macro Dissociate SUFFIX DESCRIPTION
  ReadRegStr $0 SHCTX ${CLASSES}\.${SUFFIX} ""
  ReadRegStr $1 SHCTX ${CLASSES}\LiteLens.${SUFFIX} EarlierOwner
  ${If} $0 == LiteLens.${SUFFIX}
    DeleteRegValue SHCTX ${CLASSES}\.${SUFFIX} ""
    ${IfThen} $1 != "" ${|} WriteRegStr SHCTX ${CLASSES}\.${SUFFIX} "" $1 ${|}
  ${EndIf}
  DeleteRegValue SHCTX ${CLASSES}\.${SUFFIX}\OpenWithProgids LiteLens.${SUFFIX}
  DeleteRegKey /ifempty SHCTX ${CLASSES}\.${SUFFIX}\OpenWithProgids
  DeleteRegKey /ifempty SHCTX ${CLASSES}\.${SUFFIX}
  DeleteRegKey SHCTX ${CLASSES}\LiteLens.${SUFFIX}
!macroend

; A running program cannot be opened for writing, nor be replaced or deleted.
!macro RequireClosed NAME
  ${Do}
    ${IfNot} ${FileExists} $INSTDIR\bin\${NAME}.exe
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 $INSTDIR\bin\${NAME}.exe a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${NAME}.exe is running. Close it, then retry." \
      /SD IDCANCEL IDRETRY +3
    SetErrorLevel 2
    Abort
  ${Loop}
!macroend

!macro RequireAllClosed
  !insertmacro RequireClosed litelens
  !insertmacro RequireClosed litelens-cli
  !insertmacro RequireClosed tflite-profiler
!macroend

Section LiteLens
  SectionIn RO
  !insertmacro RequireAllClosed
  ; Only the earlier version knows which files it brought.
  ReadRegStr $0 HKCU ${ENTRY} InstallLocation
  ${If} $0 != ""
  ${AndIf} ${FileExists} $0\uninstall.exe
    ExecWait '"$0\uninstall.exe" /S _?=$0' $1
    ${If} $1 == 0
      Delete $0\uninstall.exe
      RMDir $0
    ${EndIf}
  ${EndIf}

  ClearErrors
  SetOutPath $INSTDIR
  File /r "${FILES}/*"
  WriteUninstaller $INSTDIR\uninstall.exe
  ${If} ${Errors}
    SetErrorLevel 2
    Abort "LiteLens cannot be written to $INSTDIR. Choose another folder."
  ${EndIf}
  SetOutPath $PROFILE ; Where the shortcut starts.
  CreateShortcut $SMPROGRAMS\LiteLens.lnk "${PROGRAM}"
  WriteRegStr HKCU ${ENTRY} DisplayName LiteLens
  WriteRegStr HKCU ${ENTRY} DisplayVersion ${VERSION}
  WriteRegStr HKCU ${ENTRY} DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU ${ENTRY} InstallLocation $INSTDIR
  WriteRegStr HKCU ${ENTRY} UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU ${ENTRY} QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU ${ENTRY} NoModify 1
  WriteRegDWORD HKCU ${ENTRY} NoRepair 1
SectionEnd

Section "Open .tflite, .litertlm and .litelens files"
  !insertmacro EachFileType Associate
SectionEnd

Section /o "Put the command line on the PATH" OnPath
  !insertmacro AddToUserPath $INSTDIR\bin
  WriteRegDWORD HKCU ${ENTRY} OnPath 1
SectionEnd

Function .onInit
  ReadRegDWORD $1 HKCU ${ENTRY} OnPath
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /PATH $0
  ${IfNot} ${Errors}
  ${OrIf} $1 == 1
    !insertmacro SelectSection ${OnPath}
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro RequireAllClosed
  !insertmacro EachFileType Dissociate
  ReadRegDWORD $0 HKCU ${ENTRY} OnPath
  ${If} $0 == 1
    !insertmacro RemoveFromUserPath $INSTDIR\bin
  ${EndIf}
  Delete $SMPROGRAMS\LiteLens.lnk
  !include "${REMOVE_FILES}"
  Delete $INSTDIR\uninstall.exe
  RMDir $INSTDIR
  DeleteRegKey HKCU ${ENTRY}
SectionEnd
