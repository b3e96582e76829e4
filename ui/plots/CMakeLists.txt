litelens_ui_library(plots litelens_ui_theme)
target_link_libraries(litelens_ui_plots PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)
