find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

litelens_library(dataset litelens_model)
target_link_libraries(litelens_dataset PRIVATE litelens_formats JPEG::JPEG PNG::PNG
                                               PkgConfig::exif PkgConfig::stb)
