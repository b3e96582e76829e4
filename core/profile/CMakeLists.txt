litelens_library(profile litelens_dataset litelens_runtime)
target_link_libraries(litelens_profile PRIVATE hwy::hwy)
