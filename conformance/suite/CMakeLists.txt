# accord-check. runner/ starts a process for each check and reports; the other folders are what runs in that process.

# The suite reaches a backend only through dlopen: it links neither libaccord nor OpenCL.
add_library(accord_check_base INTERFACE)
target_include_directories(accord_check_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(accord_check_base SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(accord_check_base INTERFACE accord_loader accord_support GTest::gmock nlohmann_json::nlohmann_json
                                                  OpenMP::OpenMP_CXX)

# An object library, because checks register themselves and nothing refers to them.
file(GLOB check_sources CONFIGURE_DEPENDS checks/*.cpp)
file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp kernels/*.cpp programs/*.cpp)
add_library(accord_checks OBJECT ${check_sources} ${harness_sources})
# As one unit it would be most of the build, on one core.
set_target_properties(accord_checks PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${check_sources} PROPERTIES UNITY_GROUP checks)
set_source_files_properties(${harness_sources} PROPERTIES UNITY_GROUP harness)
# A run waits for the backend. More optimisation would lengthen the build by more than it shortens a run.
target_compile_options(accord_checks PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(accord_checks PUBLIC accord_check_base accord_grid_problems PRIVATE Boost::headers)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(accord_checks PRIVATE <fmt/format.h> <gmock/gmock.h>)
endif()

add_subdirectory(runner)
