cmake_minimum_required(VERSION 3.25)
project(LiteLens VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Inspector and profiler for TensorFlow Lite models")

option(LITELENS_WINDOW "Build the Qt window" ON)
option(LITELENS_TESTS "Build the tests" ON)
option(LITELENS_WERROR "Treat compiler warnings as errors" OFF)
option(LITELENS_FUZZ "Build the libFuzzer programs; needs Clang" OFF)
set(LITELENS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(packaging/cmake/build_settings.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(hwy REQUIRED)
# Each instruction set costs build time, and SVE's sizeless vectors cannot be kept in arrays.
set_property(TARGET hwy::hwy APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
find_package(PkgConfig REQUIRED)
if(LITELENS_WINDOW)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport Test)
  find_package(QCustomPlotQt6 REQUIRED)
endif()

add_subdirectory(schema)
add_subdirectory(core)
if(LITELENS_WINDOW)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
if(LITELENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
