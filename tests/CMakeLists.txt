find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, so optimizing them would only slow the build.
add_compile_options(-O0)

add_subdirectory(support)

# The test programs that need none of the three programs. Their tests are labelled `core`.
add_custom_target(core_tests)

# Declares the current folder as the test program test_<name>.
function(litelens_test name)
  litelens_program(test_${name})
  litelens_add_sources(test_${name} ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${name} PRIVATE ${ARGN} litelens_test_support GTest::gmock_main)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  litelens_precompile(test_${name} <gmock/gmock.h> <gtest/gtest.h>)
  file(RELATIVE_PATH place ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
  set(label programs)
  if(place MATCHES "^(core|fuzz)/")
    set(label core)
    add_dependencies(core_tests test_${name})
  endif()
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300 LABELS ${label})
endfunction()

file(GLOB rooms CONFIGURE_DEPENDS core/*/CMakeLists.txt app/*/CMakeLists.txt bench/CMakeLists.txt
     fuzz/CMakeLists.txt)
if(LITELENS_WINDOW)
  # As litelens_test, with a main() that starts a QApplication off screen.
  function(litelens_ui_test name)
    litelens_test(ui_${name} litelens_ui_test_main ${ARGN})
    litelens_precompile(test_ui_${name} <QtWidgets> <QTest>)
  endfunction()
  file(GLOB ui_rooms CONFIGURE_DEPENDS ui/*/CMakeLists.txt)
endif()
foreach(room ${rooms} ${ui_rooms})
  cmake_path(GET room PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
