# Op is the schema's enum. flatc's own header would bring FlatBuffers into every file.
set(schema ${PROJECT_SOURCE_DIR}/schema/tflite.fbs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema})
file(READ ${schema} schema_text)
string(REGEX REPLACE ".*enum BuiltinOperator[^{]*{([^}]*)}.*" "\\1" enumerators "${schema_text}")
string(REGEX REPLACE "([A-Z0-9_]+) = [0-9]+" "\"\\1\"" names "${enumerators}")
configure_file(op.h.in ${PROJECT_BINARY_DIR}/generated/core/model/op.h @ONLY)

litelens_library(model litelens_base)
target_include_directories(litelens_model PUBLIC ${PROJECT_BINARY_DIR}/generated)
