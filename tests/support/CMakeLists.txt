add_library(litelens_test_support STATIC files.cpp model_builder.cpp
            $<IF:$<BOOL:${WIN32}>,programs_windows.cpp,programs.cpp>)
set_source_files_properties(programs_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(litelens_test_support PUBLIC litelens_formats PRIVATE flatbuffers::flatbuffers)
set_source_files_properties(files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";PROGRAM_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

if(LITELENS_WINDOW)
  add_library(litelens_ui_test_main OBJECT ui_main.cpp)
  target_link_libraries(litelens_ui_test_main PUBLIC litelens_test_support GTest::gmock Qt6::Widgets
                                                     Qt6::Test)
endif()
