find_package(ZLIB REQUIRED)

litelens_test(rewrite litelens_quantize ZLIB::ZLIB)
target_sources(test_rewrite PRIVATE ../formats/archive_builder.cpp)
