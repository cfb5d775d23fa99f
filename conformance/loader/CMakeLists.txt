add_library(accord_loader STATIC library.cpp)
add_library(accord::loader ALIAS accord_loader)
set_target_properties(accord_loader PROPERTIES EXPORT_NAME loader)
target_include_directories(accord_loader PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(accord_loader PUBLIC accord_spec ${CMAKE_DL_LIBS})
# Backends find DBCSR's timing callbacks in the program that loads them.
target_link_options(accord_loader INTERFACE LINKER:--export-dynamic-symbol=c_dbcsr_timeset
                    LINKER:--export-dynamic-symbol=c_dbcsr_timestop)

include(${PROJECT_SOURCE_DIR}/cmake/modules/AccordAdapter.cmake)

install(TARGETS accord_loader EXPORT accord-targets)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
