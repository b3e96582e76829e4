litelens_library(layout litelens_base)
if(LITELENS_MOSTLY_UNOPTIMIZED)
  # Its property tests would take minutes without optimization.
  target_compile_options(litelens_layout PRIVATE -O1)
endif()
