# What both tools need. libaccord uses none of it.
find_package(fmt CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)

add_library(accord_support STATIC config.cpp files.cpp junit.cpp process.cpp text.cpp units.cpp)
target_include_directories(accord_support PUBLIC include)
target_link_libraries(accord_support PUBLIC fmt::fmt PRIVATE tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_definitions(accord_support PRIVATE ACCORD_BIN_TO_LIB="${ACCORD_BIN_TO_LIB}")
