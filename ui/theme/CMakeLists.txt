litelens_ui_library(theme litelens_base Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(litelens_ui_theme litelens_resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/litelens.svg
                       ${PROJECT_SOURCE_DIR}/resources/style.qss)

# A static Qt links only the desktop's platform by itself; tests and --screenshot also run off screen.
if(APPLE AND NOT QT6_IS_SHARED_LIBS_BUILD)
  target_link_libraries(litelens_ui_theme INTERFACE Qt6::QOffscreenIntegrationPlugin)
endif()
