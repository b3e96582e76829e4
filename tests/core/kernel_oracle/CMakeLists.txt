find_package(ZLIB REQUIRED)
litelens_test(kernel_oracle litelens_runtime ZLIB::ZLIB hwy::hwy)
