# The contract: headers only, so anything may depend on it.
add_library(accord_spec INTERFACE)
add_library(accord::spec ALIAS accord_spec)
set_target_properties(accord_spec PROPERTIES EXPORT_NAME spec)
target_include_directories(accord_spec INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install(TARGETS accord_spec EXPORT accord-targets)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
