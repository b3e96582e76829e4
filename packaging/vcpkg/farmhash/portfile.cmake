vcpkg_from_github(
  OUT_SOURCE_PATH sources REPO google/farmhash REF 0d859a811870d10f53a594927d0d0b97573ad06d
  SHA512 7bc14931e488464c1cedbc17551fb90a8cec494d0e0860db9df8efff09000fd8d91e01060dd5c5149b1104ac4ac8bf7eb57e5b156b05ef42636938edad1518f1)
vcpkg_cmake_configure(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}" OPTIONS "-DSOURCES=${sources}/src")
vcpkg_cmake_install()
file(INSTALL "${sources}/src/farmhash.h" DESTINATION "${CURRENT_PACKAGES_DIR}/include")
vcpkg_install_copyright(FILE_LIST "${sources}/COPYING")
