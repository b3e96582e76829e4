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

add_library(litelens_schema INTERFACE ${generated})
target_include_directories(litelens_schema SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(litelens_schema INTERFACE flatbuffers::flatbuffers)
