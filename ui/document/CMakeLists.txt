litelens_ui_library(document litelens_ui_theme litelens_analysis litelens_compare litelens_edit)

# The build tree finds the sample where an installation does; see sample.h.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/litelens)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/sample ${PROJECT_BINARY_DIR}/share/litelens/sample
     SYMBOLIC)
