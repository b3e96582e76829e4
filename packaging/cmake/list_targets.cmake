# Writes targets.tsv for .ci/boundaries.py: each target's name, folder, sources, what it links, and
# what it passes on to those that link it.

function(litelens_list_targets folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    set(row ${target})
    foreach(property SOURCE_DIR SOURCES LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      get_property(value TARGET ${target} PROPERTY ${property})
      string(APPEND row "\t${value}")
    endforeach()
    file(APPEND ${PROJECT_BINARY_DIR}/targets.tsv "${row}\n")
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder ${subfolders})
    litelens_list_targets(${subfolder})
  endforeach()
endfunction()

file(REMOVE ${PROJECT_BINARY_DIR}/targets.tsv)
litelens_list_targets(${PROJECT_SOURCE_DIR})
