find_library(XNNPACK_LIBRARY XNNPACK REQUIRED)
find_library(FARMHASH_LIBRARY farmhash REQUIRED)

litelens_library(kernels litelens_model)
target_link_libraries(litelens_kernels PRIVATE hwy::hwy ${XNNPACK_LIBRARY} ${FARMHASH_LIBRARY})
# At -O2, GCC vectorizes only loops whose length it knows.
target_compile_options(litelens_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
