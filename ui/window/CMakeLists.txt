litelens_ui_library(window litelens_ui_panels litelens_ui_dialogs litelens_ui_graph
                    litelens_ui_tables litelens_ui_values litelens_ui_problems litelens_ui_compare
                    litelens_ui_samples litelens_ui_rewrite)
target_compile_definitions(litelens_ui_window PRIVATE LITELENS_VERSION="${PROJECT_VERSION}")

# Before Qt 6.5, only the desktop's settings portal tells whether it is dark.
if(Qt6_VERSION VERSION_LESS 6.5 AND UNIX AND NOT APPLE)
  find_package(Qt6 REQUIRED COMPONENTS DBus)
  target_link_libraries(litelens_ui_window PRIVATE Qt6::DBus)
endif()
