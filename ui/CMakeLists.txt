# Each folder is one library, whose CMakeLists.txt names what it may rest on.
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTORCC ON)

# Declares the current folder as the library litelens_ui_<name>.
function(litelens_ui_library name)
  litelens_library(ui_${name} Qt6::Widgets ${ARGN})
  litelens_precompile(litelens_ui_${name} <QtWidgets>)
endfunction()

file(GLOB rooms CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(room ${rooms})
  cmake_path(GET room PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
