# The CUDA front end, with HIP as its other spelling. Its table of calls is always built, so that a stored
# scenario reads the same everywhere; the rest needs the exact engine.
add_library(accord_mock_cuda_calls STATIC calls.cpp)
target_include_directories(accord_mock_cuda_calls SYSTEM PUBLIC toolkit/include)
target_link_libraries(accord_mock_cuda_calls PUBLIC accord_mock_config)

option(ACCORD_CUDA "Build the stand-in toolkit for CUDA and HIP, if the exact engine is built" ON)
if(NOT ACCORD_CUDA OR NOT TARGET accord-kernel-compiler)
  return()
endif()

find_package(Boost CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp libraries/*.cpp)
add_library(accord_mock_cuda OBJECT ${sources})
target_link_libraries(accord_mock_cuda PUBLIC accord_mock_cuda_calls accord_mock_host Boost::headers ${CMAKE_DL_LIBS})
add_subdirectory(toolkit)
