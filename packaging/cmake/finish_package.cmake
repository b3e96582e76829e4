# Run by CPack on the staged files, just before it packs them.

set(packaging ${CMAKE_CURRENT_LIST_DIR}/..)
set(doc ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share/doc/litelens)

# These are compiled into the programs, so their notices travel with them.
file(MAKE_DIRECTORY ${doc}/licenses)
foreach(package libcli11-dev libeigen3-dev libfast-float-dev libflatbuffers-dev libfmt-dev
        libgemmlowp-dev libhdf5-dev libhwy-dev libprotozero-dev nlohmann-json3-dev)
  file(COPY_FILE /usr/share/doc/${package}/copyright ${doc}/licenses/${package})
endforeach()

if(CPACK_GENERATOR STREQUAL "DEB")
  # Debian requires a changelog in its own format; the history itself is in git.
  set(changelog ${doc}/changelog)
  execute_process(COMMAND date --rfc-email OUTPUT_VARIABLE date COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE ${changelog} "litelens (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
       "  * Release ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}")
  execute_process(COMMAND gzip -9nf ${changelog} COMMAND_ERROR_IS_FATAL ANY)
else()
  execute_process(COMMAND ${packaging}/linux/bundle.sh ${CPACK_TEMPORARY_DIRECTORY}
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
