litelens_library(runtime litelens_kernels)
target_link_libraries(litelens_runtime PRIVATE hwy::hwy)
