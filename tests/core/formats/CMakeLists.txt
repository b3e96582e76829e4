find_package(ZLIB REQUIRED)
pkg_search_module(hdf5 REQUIRED hdf5-serial hdf5)

# HDF5 itself comes with litelens_formats; the tests read its output back.
litelens_test(formats litelens_formats ZLIB::ZLIB)
target_include_directories(test_formats SYSTEM PRIVATE ${hdf5_INCLUDE_DIRS})
