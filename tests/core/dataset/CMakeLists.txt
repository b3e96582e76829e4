find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
litelens_test(dataset litelens_dataset PkgConfig::stb PkgConfig::media PNG::PNG ZLIB::ZLIB)
target_sources(test_dataset PRIVATE ../formats/archive_builder.cpp)
