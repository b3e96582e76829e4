find_package(ZLIB REQUIRED)
litelens_test(quantized litelens_runtime hwy::hwy ZLIB::ZLIB)
target_sources(test_quantized PRIVATE ../kernel_oracle/cases.cpp)
