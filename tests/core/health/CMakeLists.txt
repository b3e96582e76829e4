find_package(ZLIB REQUIRED)
litelens_test(health litelens_analysis ZLIB::ZLIB)
target_sources(test_health PRIVATE ../formats/archive_builder.cpp)
