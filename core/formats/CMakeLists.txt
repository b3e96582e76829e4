find_package(ZLIB REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_search_module(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)

# The shared HDF5 brings a whole TLS and HTTP stack for its S3 driver, which every start of every
# program would load. From the archive, the linker takes only what export uses. In
# HDF5 1.14 that includes the driver, so the archive saves nothing.
find_library(HDF5_ARCHIVE NAMES libhdf5_serial.a libhdf5.a HINTS ${hdf5_LIBRARY_DIRS})
find_library(SZIP_LIBRARY sz)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

litelens_library(formats litelens_model)
target_include_directories(litelens_formats SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
set_source_files_properties(writer/pack_model.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(litelens_formats PRIVATE litelens_schema PkgConfig::minizip)
if(HDF5_ARCHIVE AND SZIP_LIBRARY AND hdf5_VERSION VERSION_LESS 1.12)
  target_include_directories(litelens_formats SYSTEM PRIVATE ${hdf5_INCLUDE_DIRS})
  target_link_libraries(litelens_formats PRIVATE ${HDF5_ARCHIVE} ${SZIP_LIBRARY} ${CMAKE_DL_LIBS})
else()
  target_link_libraries(litelens_formats PRIVATE PkgConfig::hdf5)
endif()
target_link_libraries(litelens_formats PRIVATE ZLIB::ZLIB)
