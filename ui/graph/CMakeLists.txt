litelens_ui_library(graph litelens_ui_document litelens_layout Qt6::Svg)
