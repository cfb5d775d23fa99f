# A complete backend whose device is the host, with a thread for each stream. Copy this folder, and replace the
# insides of device.cpp and kernels.cpp with your device's calls, one at a time:
#
#   cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure
cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)
enable_testing()
find_package(Threads REQUIRED)
if(NOT TARGET accord::spec)
  find_package(accord REQUIRED)
endif()

add_library(starter SHARED acc.cpp device.cpp device_calls.cpp kernels.cpp offload.cpp)
target_compile_features(starter PRIVATE cxx_std_20)
target_compile_options(starter PRIVATE -O2)
set_target_properties(starter PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(starter PRIVATE accord::spec Threads::Threads)

add_test(NAME conform.starter COMMAND accord::accord-check --backend $<TARGET_FILE:starter> --strict
                                      --require offload,acc,libsmm,dbm)
