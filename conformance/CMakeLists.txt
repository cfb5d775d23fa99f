# Five products: suite/ (accord-check), bench/ (accord-bench), record/ (accord-record), double/ and python/. The top
# level adds python/, which can be installed without the tools. They share loader/, which opens a backend, and grids/,
# which has the inputs and models for grids and plane waves.

find_package(Boost CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_subdirectory(grids)
add_subdirectory(loader)
add_subdirectory(suite)
add_subdirectory(bench)
add_subdirectory(record)
add_subdirectory(double)
