litelens_ui_library(theme litelens_base Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(litelens_ui_theme litelens_resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/litelens.svg
                       ${PROJECT_SOURCE_DIR}/resources/style.qss)
