find_package(CLI11 REQUIRED)

add_library(litelens_command_line STATIC command_line.cpp reference_pages.cpp)
target_link_libraries(litelens_command_line PUBLIC litelens_base PRIVATE CLI11::CLI11)
target_compile_definitions(litelens_command_line PRIVATE LITELENS_VERSION="${PROJECT_VERSION}")
target_compile_options(litelens_command_line PRIVATE -O1)

add_library(litelens_commands STATIC)
litelens_add_sources(litelens_commands ${CMAKE_CURRENT_SOURCE_DIR}/commands)
litelens_precompile(litelens_commands)
target_link_libraries(litelens_commands PUBLIC litelens_command_line litelens_core)

litelens_program(litelens-cli cli_main.cpp)
target_link_libraries(litelens-cli PRIVATE litelens_commands)

litelens_program(tflite-profiler profiler_main.cpp)
target_link_libraries(tflite-profiler PRIVATE litelens_commands)

if(LITELENS_WINDOW)
  litelens_program(litelens window_main.cpp)
  target_link_libraries(litelens PRIVATE litelens_command_line litelens_ui_window)
  # No console opens beside it. MinGW calls a plain main(), so Qt need not supply a WinMain().
  set_target_properties(litelens PROPERTIES WIN32_EXECUTABLE ON qt_no_entrypoint ON)
endif()
