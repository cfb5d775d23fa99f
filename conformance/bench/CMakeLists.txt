find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(accord-bench calls.cpp grids.cpp main.cpp plot.cpp products.cpp replay.cpp report.cpp results.cpp
                            rows.cpp session.cpp timed_backend.cpp transforms.cpp worker.cpp)
target_link_libraries(accord-bench PRIVATE accord_grid_problems accord_support CLI11::CLI11
                                           nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
add_dependencies(accord-bench accord_all accord-check)
target_compile_definitions(accord-bench PRIVATE ACCORD_VERSION="${PROJECT_VERSION}"
                                                ACCORD_REFERENCE_LIBRARY="$<TARGET_FILE_NAME:accord_all>")
# A backend may import DBCSR's two timing callbacks from the program that loads it.
set_target_properties(accord-bench PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_options(accord-bench PRIVATE LINKER:--export-dynamic-symbol=c_dbcsr_time*)
install(TARGETS accord-bench EXPORT accord-targets)
