cmake_minimum_required(VERSION 3.25)
project(stb C)

file(WRITE ${PROJECT_BINARY_DIR}/stb.c "#include <stb_image.h>\n#include <stb_image_write.h>\n")
add_library(stb STATIC ${PROJECT_BINARY_DIR}/stb.c)
target_compile_definitions(stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
target_include_directories(stb PRIVATE ${HEADERS})
install(TARGETS stb)

file(WRITE ${PROJECT_BINARY_DIR}/stb.pc
     "prefix=${CMAKE_INSTALL_PREFIX}\nName: stb\nDescription: stb_image\nVersion: 0\n"
     "Cflags: -I${HEADERS}\nLibs: -L\${prefix}/lib -lstb -lm\n")
install(FILES ${PROJECT_BINARY_DIR}/stb.pc DESTINATION lib/pkgconfig)
