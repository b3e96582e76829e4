# What `cmake --install` installs, and the packages that `cpack` makes of it.

if(APPLE)
  add_subdirectory(macos)
  return()
elseif(WIN32)
  add_subdirectory(windows)
  return()
endif()

set(data ${CMAKE_INSTALL_DATADIR})
set(doc ${data}/doc/litelens)

foreach(program litelens litelens-cli tflite-profiler)
  if(NOT TARGET ${program})
    continue()
  endif()
  install(TARGETS ${program})
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
  set(completion ${CMAKE_CURRENT_BINARY_DIR}/${program})
  install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:${program}>\" --man-page COMMAND gzip -9n
                    OUTPUT_FILE \"${page}\" COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND \"$<TARGET_FILE:${program}>\" --bash-completion
                    OUTPUT_FILE \"${completion}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${completion} DESTINATION ${data}/bash-completion/completions)
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/sample DESTINATION ${data}/litelens
        PATTERN *.py EXCLUDE PATTERN *.csv EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${doc})
install(FILES ${PROJECT_SOURCE_DIR}/README.md linux/copyright DESTINATION ${doc})

if(LITELENS_WINDOW)
  install(FILES linux/litelens.desktop DESTINATION ${data}/applications)
  install(FILES linux/litelens-mime.xml DESTINATION ${data}/mime/packages RENAME litelens.xml)
  install(FILES linux/org.litelens.LiteLens.metainfo.xml DESTINATION ${data}/metainfo)
  install(FILES ${PROJECT_SOURCE_DIR}/resources/litelens.svg
          DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME litelens)
set(CPACK_PACKAGE_CONTACT "LiteLens maintainers <litelens@example.org>"
    CACHE STRING "Who maintains the packages")
set(CPACK_PACKAGE_FILE_NAME litelens-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inspector and profiler for TensorFlow Lite models")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/cmake/finish_package.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so no library dependency names them. Qt 6.4's SVG library holds its plugins.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.5), shared-mime-info")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, qt6-wayland, desktop-file-utils")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"LiteLens shows a TensorFlow Lite (LiteRT) model's graph, the quantization and
real values of its tensors, and the nodes that the GPU delegate will refuse.
It runs the model over a dataset to profile its activations, and compares a
quantized model with its float twin, in a window or on the command line.")
include(CPack)
