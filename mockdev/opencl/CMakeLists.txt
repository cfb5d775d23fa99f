# The OpenCL front end. It is a driver, and so does not link the ICD loader.
find_package(OpenCL REQUIRED)

add_library(accord_mock_opencl_calls STATIC calls.cpp)
target_include_directories(accord_mock_opencl_calls PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(accord_mock_opencl_calls PUBLIC CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(accord_mock_opencl_calls PUBLIC accord_mock_config)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/calls.cpp)
add_library(accord_mock_opencl OBJECT ${sources})
target_link_libraries(accord_mock_opencl PUBLIC accord_mock_opencl_calls accord_mock_host ${CMAKE_DL_LIBS})
