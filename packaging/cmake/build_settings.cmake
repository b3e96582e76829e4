# Compiler settings, and the functions that declare a folder as a target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Sources in one unity file; 0 for all")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(LITELENS_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL "None")
  # Built to be tested once, not to be used: only what would make the tests crawl is optimized.
  set(LITELENS_MOSTLY_UNOPTIMIZED ON)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initializers leave fields at their defaults on purpose. Without contraction, our own
# arithmetic rounds alike on every CPU.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                    -fno-math-errno)
if(APPLE)
  # Before Xcode 26, libc++ calls std::stop_token and std::jthread experimental.
  add_compile_options(-fexperimental-library
                      "SHELL:-include \"${PROJECT_SOURCE_DIR}/core/base/os/darwin_prelude.h\"")
  add_link_options(-fexperimental-library LINKER:-dead_strip)
elseif(WIN32)
  # A unity file has more sections than a plain object can hold.
  add_compile_options(-Wa,-mbig-obj)
  add_compile_definitions(NOMINMAX)
  # Every thread gets the stack that it has on Linux.
  add_link_options(LINKER:--stack,0x800000)
else()
  add_compile_options(-fno-semantic-interposition)
  add_link_options(LINKER:--as-needed)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports an overlap inside std::string's own operator+ (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # libstdc++ 12 uses a deprecated function inside std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(LITELENS_WERROR)
  add_compile_options(-Werror)
endif()
if(LITELENS_SANITIZE)
  # A model inside a zip file is read in place, at whatever alignment it has.
  add_compile_options(-fsanitize=${LITELENS_SANITIZE} -fno-sanitize=alignment
                      -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  # Optimizing instrumented code takes longer than the tests then save. Fuzzers run for longer.
  add_compile_options($<IF:$<BOOL:${LITELENS_FUZZ}>,-O1,-O0>)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LITELENS_SANITIZE})
endif()
if(LITELENS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_compile_definitions(LITELENS_FUZZING)
endif()
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold LITELENS_HAS_MOLD)
if(LITELENS_HAS_MOLD AND NOT WIN32)
  add_link_options(-fuse-ld=mold)
endif()
include_directories(${PROJECT_SOURCE_DIR})

set(LITELENS_STANDARD_HEADERS
    <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <span> <stop_token> <string> <thread> <unordered_map> <variant> <vector>
    <fmt/format.h>)

# Precompiled headers speed up edits; a unity build parses each header once anyway.
function(litelens_precompile target)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE ${LITELENS_STANDARD_HEADERS} ${ARGN})
  endif()
endfunction()

# Adds every source under a folder. Highway includes a *_simd.cpp once per instruction set, so
# such a file is always compiled alone.
function(litelens_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  target_sources(${target} PRIVATE ${sources})
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                    SKIP_PRECOMPILE_HEADERS ON)
  if(LITELENS_MOSTLY_UNOPTIMIZED)
    # Unless they are inlined, Highway's one-instruction functions make the tests crawl.
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)
  endif()
  if(LITELENS_SANITIZE STREQUAL "thread")
    # They only compute, and watching each of their loads would take the tests past their limit.
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=thread")
  endif()
endfunction()

# Declares the current folder as the library litelens_<name>, resting on the given libraries.
function(litelens_library name)
  add_library(litelens_${name} STATIC)
  litelens_add_sources(litelens_${name} ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(litelens_${name} PUBLIC ${ARGN})
  litelens_precompile(litelens_${name})
endfunction()

# On Windows, a program needs our manifest, which makes its arguments and narrow paths UTF-8.
function(litelens_program name)
  add_executable(${name} ${ARGN})
  if(WIN32)
    set(icon ${PROJECT_SOURCE_DIR}/packaging/windows/litelens.ico)
    set(manifest ${PROJECT_SOURCE_DIR}/packaging/windows/litelens.manifest)
    configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/program.rc.in ${name}.rc @ONLY)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.rc)
    set_source_files_properties(${script} PROPERTIES OBJECT_DEPENDS "${icon};${manifest}")
    target_sources(${name} PRIVATE ${script})
  endif()
endfunction()
