litelens_ui_test(window litelens_ui_window)
add_dependencies(test_ui_window tflite-profiler litelens-cli)
