find_package(FastFloat REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

litelens_library(base fmt::fmt Threads::Threads)
target_link_libraries(litelens_base PRIVATE FastFloat::fast_float Iconv::Iconv PkgConfig::utf8proc)

# Of the systems' files only one is compiled, and alone, since system headers are full of macros.
string(TOLOWER os/${CMAKE_SYSTEM_NAME}.cpp system_file)
if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${system_file})
  message(FATAL_ERROR "To run on ${CMAKE_SYSTEM_NAME}, LiteLens needs core/base/${system_file}.")
endif()
set_source_files_properties(os/darwin.cpp os/linux.cpp os/windows.cpp PROPERTIES HEADER_FILE_ONLY ON)
set_source_files_properties(${system_file} PROPERTIES HEADER_FILE_ONLY OFF
                                                      SKIP_UNITY_BUILD_INCLUSION ON)
