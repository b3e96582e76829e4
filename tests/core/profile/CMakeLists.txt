find_package(ZLIB REQUIRED)
litelens_test(profile litelens_profile hwy::hwy ZLIB::ZLIB)
target_sources(test_profile PRIVATE ../formats/archive_builder.cpp)
