# What both tools need. libaccord uses none of it.
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(accord_support STATIC ${sources})
target_include_directories(accord_support PUBLIC include)
target_include_directories(accord_support SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(accord_support PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json
                                                             tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_definitions(accord_support PRIVATE ACCORD_BIN_TO_LIB="${ACCORD_BIN_TO_LIB}")
