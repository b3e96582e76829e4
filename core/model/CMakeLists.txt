litelens_library(model litelens_base)
