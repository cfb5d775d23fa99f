find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(accord_loader STATIC loader/library.cpp)
add_library(accord::loader ALIAS accord_loader)
set_target_properties(accord_loader PROPERTIES EXPORT_NAME loader)
target_include_directories(accord_loader PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(accord_loader PUBLIC accord_spec ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/modules/AccordAdapter.cmake)

add_library(accord_double STATIC double/mock_backend.cpp)
add_library(accord::double ALIAS accord_double)
set_target_properties(accord_double PROPERTIES EXPORT_NAME double CXX_VISIBILITY_PRESET default)
target_link_libraries(accord_double PUBLIC accord_loader GTest::gmock)
target_compile_definitions(accord_double INTERFACE ACCORD_DOUBLE_REFERENCE="$<TARGET_FILE:accord::accord>")
# Sixty mock methods take several times as long to optimise as to compile, and gain nothing from it.
target_compile_options(accord_double PRIVATE -O0 -g0)
add_dependencies(accord_double accord)

# Backends find DBCSR's timing callbacks in the program that loads them.
target_link_options(accord_loader INTERFACE LINKER:--export-dynamic-symbol=c_dbcsr_timeset
                    LINKER:--export-dynamic-symbol=c_dbcsr_timestop)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/spec/requirements/* programs/*.in runner/*.css)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${embedded}" -DOUTPUT=embedded_files.cpp -P
          ${CMAKE_CURRENT_SOURCE_DIR}/embed_files.cmake
  DEPENDS ${embedded} embed_files.cmake
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The suite reaches a backend only through dlopen: it links neither libaccord nor OpenCL.
add_library(accord_check_base INTERFACE)
target_include_directories(accord_check_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(accord_check_base SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(accord_check_base INTERFACE accord_loader accord_support GTest::gmock nlohmann_json::nlohmann_json
                                                  OpenMP::OpenMP_CXX)

# Object libraries, because checks register themselves and nothing refers to them.
file(GLOB check_sources CONFIGURE_DEPENDS checks/*.cpp harness/*.cpp kernels/*.cpp programs/*.cpp)
add_library(accord_checks OBJECT ${check_sources})
target_link_libraries(accord_checks PUBLIC accord_check_base)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(accord_checks PRIVATE <fmt/format.h> <gmock/gmock.h>)
endif()

add_library(
  accord_runner OBJECT
  runner/backend.cpp runner/compare.cpp runner/console.cpp runner/contract.cpp runner/explain.cpp runner/html.cpp
  runner/json.cpp runner/junit.cpp runner/pool.cpp runner/report.cpp runner/run.cpp runner/waivers.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_link_libraries(accord_runner PUBLIC accord_check_base)
target_compile_definitions(accord_runner PUBLIC ACCORD_VERSION="${PROJECT_VERSION}"
                           PRIVATE ACCORD_REFERENCE_LIBRARY="$<TARGET_SONAME_FILE_NAME:accord>")

add_executable(accord-check runner/main.cpp)
add_executable(accord::accord-check ALIAS accord-check)
target_link_libraries(accord-check PRIVATE accord_checks accord_runner CLI11::CLI11)
add_dependencies(accord-check accord)

install(TARGETS accord-check accord_double accord_loader EXPORT accord-targets)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/bench/CMakeLists.txt)
  add_subdirectory(bench)
endif()
