# library/ is libaccord. Everything else here is built on it, and sees only its public headers.

include(embed.cmake)

add_subdirectory(library)
add_subdirectory(info)
add_subdirectory(libxstream)
if(ACCORD_ASSEMBLY)
  add_subdirectory(addons/assembly)
endif()
if(ACCORD_PAGED)
  add_subdirectory(addons/paged)
endif()
