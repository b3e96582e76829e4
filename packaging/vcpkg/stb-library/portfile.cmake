# The headers are those of the port stb.
set(VCPKG_POLICY_EMPTY_INCLUDE_FOLDER enabled)
vcpkg_cmake_configure(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}"
                      OPTIONS "-DHEADERS=${CURRENT_INSTALLED_DIR}/include")
vcpkg_cmake_install()
vcpkg_fixup_pkgconfig()
vcpkg_install_copyright(FILE_LIST "${CURRENT_INSTALLED_DIR}/share/stb/copyright")
