litelens_library(compare litelens_predict litelens_analysis)
if(LITELENS_SANITIZE STREQUAL "thread")
  # Its sums over every value would take minutes without optimization.
  target_compile_options(litelens_compare PRIVATE -O1)
endif()
