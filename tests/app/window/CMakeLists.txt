if(LITELENS_WINDOW)
  litelens_test(window_program)
  add_dependencies(test_window_program litelens)
endif()
