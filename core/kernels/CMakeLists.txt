find_library(FARMHASH_LIBRARY farmhash REQUIRED)

litelens_library(kernels litelens_model)
target_link_libraries(litelens_kernels PRIVATE hwy::hwy ${FARMHASH_LIBRARY})
target_compile_options(litelens_kernels PRIVATE ${LITELENS_VECTORIZE})
