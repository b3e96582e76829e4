# LiteLens.app, and the disk image that `cpack` makes of it. The libraries are vcpkg's static ones,
# so the bundle needs nothing but macOS.

if(NOT LITELENS_WINDOW)
  install(TARGETS litelens-cli tflite-profiler)
  return()
endif()

set(contents LiteLens.app/Contents)
set(resources ${contents}/Resources)
configure_file(Info.plist.in Info.plist @ONLY)

install(TARGETS litelens litelens-cli tflite-profiler DESTINATION ${contents}/MacOS)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/Info.plist DESTINATION ${contents})
# The icon holds resources/litelens.svg as PNGs of 128, 256 and 512 pixels.
install(FILES litelens.icns ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md
        DESTINATION ${resources})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/sample ${PROJECT_SOURCE_DIR}/docs
        DESTINATION ${resources} PATTERN *.py EXCLUDE PATTERN *_profile.csv EXCLUDE)

set(ports ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share)
file(GLOB notices RELATIVE ${ports} ${ports}/*/copyright)
if(NOT notices)
  install(CODE "message(FATAL_ERROR \"The bundle takes its libraries and their licences from \"
                                    \"vcpkg. Configure with: cmake --preset macos\")")
endif()
foreach(notice ${notices})
  cmake_path(GET notice PARENT_PATH port)
  install(FILES ${ports}/${notice} DESTINATION ${resources}/licenses RENAME ${port})
endforeach()

# Apple silicon runs nothing unsigned. "-" signs without an identity.
set(LITELENS_SIGNING_IDENTITY "-" CACHE STRING "Who signs the application bundle")
install(CODE "
  execute_process(COMMAND codesign --force --deep --sign \"${LITELENS_SIGNING_IDENTITY}\"
                          \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/LiteLens.app\"
                  COMMAND_ERROR_IS_FATAL ANY)")

set(CPACK_GENERATOR DragNDrop)
set(CPACK_PACKAGE_FILE_NAME litelens-${PROJECT_VERSION}-macos-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DMG_VOLUME_NAME LiteLens)
set(CPACK_STRIP_FILES ON)
include(CPack)
