# <name>_generated.h has the accessors and the verifier; <name>_bfbs_generated.h has the schema
# itself, for decoding tables by reflection.
find_program(FLATC flatc REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
foreach(schema ${schemas})
  cmake_path(GET schema STEM name)
  add_custom_command(
    OUTPUT ${name}_generated.h ${name}_bfbs_generated.h
    COMMAND ${FLATC} --cpp --scoped-enums --no-warnings --binary --schema --bfbs-gen-embed
            -o ${CMAKE_CURRENT_BINARY_DIR} ${schema}
    DEPENDS ${schema})
  list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${name}_generated.h)
endforeach()

# <name>_objects_generated.h has the object API, for the writer. It is slow to compile, so it gets a
# header and a namespace of its own. The runtime takes an empty list wherever it takes none, but not
# the other way round.
foreach(name tflite metadata)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.fbs)
  file(READ ${name}.fbs text)
  string(REGEX REPLACE "\nnamespace [a-z_]+;" "\nnamespace ${name}_objects;" text "${text}")
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/${name}_objects.fbs)
  file(CONFIGURE OUTPUT ${schema} CONTENT "${text}" @ONLY)
  add_custom_command(
    OUTPUT ${name}_objects_generated.h
    COMMAND ${FLATC} --cpp --scoped-enums --no-warnings --gen-object-api
            $<$<STREQUAL:${name},tflite>:--force-empty-vectors> ${schema}
    DEPENDS ${schema} COMMAND_EXPAND_LISTS)
  list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${name}_objects_generated.h)
endforeach()

add_library(litelens_schema INTERFACE ${generated})
target_include_directories(litelens_schema SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(litelens_schema INTERFACE flatbuffers::flatbuffers)
