find_package(ZLIB REQUIRED)
litelens_test(dataset litelens_dataset PkgConfig::stb ZLIB::ZLIB)
target_sources(test_dataset PRIVATE ../formats/archive_builder.cpp)
