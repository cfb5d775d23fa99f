# What lets unedited CP2K and DBCSR build on libaccord: a stand-in for the CMake package libxstream, and a
# file for DBCSR's configure step. The stand-in has a prefix of its own inside Accord's, so that only a build
# which names that prefix gets it in place of the real package.

set(data ${CMAKE_INSTALL_DATADIR}/accord)
set(stand_in ${data}/libxstream)
file(RELATIVE_PATH data_to_package ${CMAKE_INSTALL_FULL_DATADIR}/accord ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/accord)

configure_file(libxstream-config.cmake.in libxstream-config.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libxstream-config.cmake clients.cmake DESTINATION ${stand_in}/cmake)
install(DIRECTORY cp2k include DESTINATION ${stand_in})
install(PROGRAMS empty-header DESTINATION ${stand_in})
install(FILES smm/smm_acc.c DESTINATION ${stand_in}/smm)
foreach(name smm_kernel.c smm_params.c smm_trans.c)
  install(FILES smm/nothing.c DESTINATION ${stand_in}/smm RENAME ${name})
endforeach()

configure_file(dbcsr.cmake.in dbcsr.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dbcsr.cmake DESTINATION ${data})
