# library/ is libaccord. addons/, info/ and libxstream/ are built on it, and see only its public headers and common/.

include(embed.cmake)

add_subdirectory(common)
add_subdirectory(library)
add_subdirectory(info)
add_subdirectory(libxstream)
if(ACCORD_ASSEMBLY)
  add_subdirectory(addons/assembly)
endif()
if(ACCORD_PAGED)
  add_subdirectory(addons/paged)
endif()
if(ACCORD_GRID)
  add_subdirectory(addons/grid)
endif()
if(ACCORD_PW)
  add_subdirectory(addons/pw)
endif()

# The tools open a backend by one path, and look for its functions in whatever that library needs. This one has no
# code, and needs libaccord and the add-ons that serve interfaces of spec/.
if(ACCORD_TOOLS)
  file(CONFIGURE OUTPUT all.c CONTENT "typedef int no_code;\n")
  add_library(accord_all MODULE ${CMAKE_CURRENT_BINARY_DIR}/all.c)
  target_link_options(accord_all PRIVATE LINKER:--no-as-needed)
  target_link_libraries(accord_all PRIVATE accord $<TARGET_NAME_IF_EXISTS:accord_grid> $<TARGET_NAME_IF_EXISTS:accord_pw>)
  install(TARGETS accord_all LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
