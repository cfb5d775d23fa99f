# accord-record, and the library that it has the recorded program load.
add_library(accord_recorder MODULE recorder.cpp trace.cpp)
target_link_libraries(accord_recorder PRIVATE accord::spec ${CMAKE_DL_LIBS})
set_target_properties(accord_recorder PROPERTIES CXX_VISIBILITY_PRESET default)
install(TARGETS accord_recorder LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})

add_executable(accord-record main.cpp)
target_link_libraries(accord-record PRIVATE accord_support CLI11::CLI11)
target_compile_definitions(accord-record PRIVATE ACCORD_VERSION="${PROJECT_VERSION}"
                                                 ACCORD_RECORDER="$<TARGET_FILE_NAME:accord_recorder>")
add_dependencies(accord-record accord_recorder)
install(TARGETS accord-record EXPORT accord-targets)
