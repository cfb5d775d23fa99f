file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/spec/requirements/* ../programs/*.in ../recordings/*.recording
     *.css)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${embedded}" -DOUTPUT=embedded_files.cpp -P
          ${CMAKE_CURRENT_SOURCE_DIR}/../embed_files.cmake
  DEPENDS ${embedded} ../embed_files.cmake
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(accord_runner OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_link_libraries(accord_runner PUBLIC accord_check_base)
# It only starts processes and writes reports, and builds twice as fast so.
target_compile_options(accord_runner PRIVATE $<$<CONFIG:Release>:-Og>)
target_compile_definitions(accord_runner PUBLIC ACCORD_VERSION="${PROJECT_VERSION}"
                           PRIVATE ACCORD_REFERENCE_LIBRARY="$<TARGET_FILE_NAME:accord_all>"
                                   ACCORD_REFERENCE_LABEL="$<TARGET_SONAME_FILE_NAME:accord>")

add_executable(accord-check main.cpp)
add_executable(accord::accord-check ALIAS accord-check)
target_link_libraries(accord-check PRIVATE accord_checks accord_runner CLI11::CLI11)
target_compile_options(accord-check PRIVATE $<$<CONFIG:Release>:-Og>)
add_dependencies(accord-check accord_all)
install(TARGETS accord-check EXPORT accord-targets)

include(${PROJECT_SOURCE_DIR}/cmake/modules/AccordConformanceTests.cmake)
