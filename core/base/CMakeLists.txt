find_package(FastFloat REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

litelens_library(base fmt::fmt Threads::Threads)
target_link_libraries(litelens_base PRIVATE FastFloat::fast_float PkgConfig::utf8proc)

# Only this system's files are compiled, and each alone, since system headers are full of macros.
string(TOLOWER os/${CMAKE_SYSTEM_NAME}.cpp system_file)
if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${system_file})
  message(FATAL_ERROR "To run on ${CMAKE_SYSTEM_NAME}, LiteLens needs core/base/${system_file}.")
endif()
if(UNIX)
  list(APPEND system_file os/posix.cpp)
else()
  list(APPEND system_file os/windows_files.cpp)
endif()
set_source_files_properties(os/darwin.cpp os/linux.cpp os/posix.cpp os/windows.cpp
                            os/windows_files.cpp PROPERTIES HEADER_FILE_ONLY ON)
set_source_files_properties(${system_file} PROPERTIES HEADER_FILE_ONLY OFF
                                                      SKIP_UNITY_BUILD_INCLUSION ON)
if(APPLE)
  # Declares lgammaf_r.
  target_compile_definitions(litelens_base PRIVATE _REENTRANT)
endif()
