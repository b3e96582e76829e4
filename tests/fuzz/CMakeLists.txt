find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

add_library(litelens_fuzz_targets STATIC
            analysis_target.cpp label_targets.cpp model_targets.cpp sample_targets.cpp seeds.cpp targets.cpp
            ../core/dataset/media_builder.cpp ../core/formats/archive_builder.cpp ../core/kernel_oracle/cases.cpp)
target_link_libraries(litelens_fuzz_targets PUBLIC litelens_core litelens_test_support ZLIB::ZLIB
                                            PRIVATE PkgConfig::media PkgConfig::stb PNG::PNG)

add_subdirectory(replay)

if(LITELENS_FUZZ)
  add_executable(litelens-fuzz fuzzer_main.cpp)
  target_link_libraries(litelens-fuzz PRIVATE litelens_fuzz_targets)
  target_link_options(litelens-fuzz PRIVATE -fsanitize=fuzzer)
endif()
