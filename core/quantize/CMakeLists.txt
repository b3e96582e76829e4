find_package(Eigen3 REQUIRED NO_MODULE)

litelens_library(quantize litelens_edit litelens_compare)
target_link_libraries(litelens_quantize PRIVATE Eigen3::Eigen)
target_compile_options(litelens_quantize PRIVATE ${LITELENS_VECTORIZE})
# Eigen is slow to compile, and crawls unless it is inlined.
set_source_files_properties(layer_fit.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                     SKIP_PRECOMPILE_HEADERS ON)
if(LITELENS_MOSTLY_UNOPTIMIZED)
  set_source_files_properties(layer_fit.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
