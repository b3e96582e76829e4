# The folder that package.sh turns into the installer and the zip. It needs nothing but Windows.

install(TARGETS litelens litelens-cli tflite-profiler)
foreach(library Qt6::Core Qt6::Gui Qt6::Widgets Qt6::Svg Qt6::PrintSupport
        QCustomPlotQt6::QCustomPlotQt6)
  install(IMPORTED_RUNTIME_ARTIFACTS ${library})
endforeach()
foreach(name libgcc_s_seh-1 libssp-0 libstdc++-6 libwinpthread-1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}.dll OUTPUT_VARIABLE file
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${file} TYPE BIN)
endforeach()
foreach(plugin platforms/qwindows platforms/qoffscreen imageformats/qsvg iconengines/qsvgicon)
  cmake_path(GET plugin PARENT_PATH kind)
  install(FILES ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin}.dll DESTINATION bin/${kind})
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/sample DESTINATION share/litelens
        PATTERN *.py EXCLUDE PATTERN *_profile.csv EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION .)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION .)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . RENAME LICENSE.txt)

install(DIRECTORY ${QT6_INSTALL_PREFIX}/licenses DESTINATION . PATTERN googletest.txt EXCLUDE)
foreach(package gcc-mingw-w64-base mingw-w64-common nsis-common)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licenses RENAME ${package}.txt)
endforeach()
# Debian's notices refer to these for the full texts.
foreach(licence Apache-2.0 BSD CC0-1.0 GPL-2 GPL-3 LGPL-2 LGPL-2.1 LGPL-3 MPL-2.0)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION licenses/common-licenses
          RENAME ${licence}.txt)
endforeach()
