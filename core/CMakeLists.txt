# At -O2, GCC vectorizes only loops whose length it knows.
set(LITELENS_VECTORIZE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)

# Each folder is one library, whose CMakeLists.txt names what it may rest on.
add_library(litelens_core INTERFACE)
file(GLOB rooms CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(room ${rooms})
  cmake_path(GET room PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  add_subdirectory(${folder})
  target_link_libraries(litelens_core INTERFACE litelens_${name})
endforeach()
