litelens_library(profile litelens_run)
target_link_libraries(litelens_profile PRIVATE hwy::hwy)
target_compile_options(litelens_profile PRIVATE ${LITELENS_VECTORIZE})
