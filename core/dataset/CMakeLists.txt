find_package(GIF REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(media REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5 libwebp libwebpdemux
                  sndfile>=1.1 soxr)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

litelens_library(dataset litelens_model)
target_link_libraries(litelens_dataset PRIVATE litelens_formats GIF::GIF JPEG::JPEG PNG::PNG
                                               PkgConfig::media PkgConfig::exif PkgConfig::stb)
