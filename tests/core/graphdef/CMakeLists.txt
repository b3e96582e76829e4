find_package(ZLIB REQUIRED)

litelens_test(graphdef litelens_analysis litelens_layout ZLIB::ZLIB)
target_sources(test_graphdef PRIVATE ../formats/archive_builder.cpp)
