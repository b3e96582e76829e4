litelens_ui_library(document litelens_ui_theme litelens_analysis litelens_compare litelens_edit
                    litelens_saved)

# The build tree finds the sample where an installation does; see ui/theme/resource_folder.h.
set(resources ${PROJECT_BINARY_DIR}/share/litelens)
if(APPLE)
  set(resources ${PROJECT_BINARY_DIR}/Resources)
endif()
file(MAKE_DIRECTORY ${resources})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/sample ${resources}/sample SYMBOLIC)
