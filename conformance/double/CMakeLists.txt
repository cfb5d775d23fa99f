add_library(accord_double STATIC mock_backend.cpp)
add_library(accord::double ALIAS accord_double)
set_target_properties(accord_double PROPERTIES EXPORT_NAME double CXX_VISIBILITY_PRESET default)
target_include_directories(accord_double PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(accord_double PUBLIC accord_loader GTest::gmock)
target_compile_definitions(accord_double INTERFACE ACCORD_DOUBLE_REFERENCE="$<TARGET_FILE:accord::accord>")
# Sixty mock methods take several times as long to optimise as to compile, and gain nothing from it.
target_compile_options(accord_double PRIVATE -O0 -g0)
add_dependencies(accord_double accord)

install(TARGETS accord_double EXPORT accord-targets)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
