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
