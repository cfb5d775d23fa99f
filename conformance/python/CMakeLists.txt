# The Python package. It runs the installed tools, so nothing is compiled and any Python 3.10 can use it.

set(ACCORD_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, under the prefix")
if(IS_ABSOLUTE "${ACCORD_PYTHON_DIR}")
  message(FATAL_ERROR "ACCORD_PYTHON_DIR must be relative to the install prefix: ${ACCORD_PYTHON_DIR}")
endif()
set(site ${PROJECT_BINARY_DIR}/${ACCORD_PYTHON_DIR})

file(GLOB modules CONFIGURE_DEPENDS accord/*.py accord/py.typed)
file(MAKE_DIRECTORY ${site}/accord)
foreach(module IN LISTS modules)
  configure_file(${module} ${site}/accord/ COPYONLY)
endforeach()
# Relative, so that the prefix can be moved.
file(RELATIVE_PATH to_tools ${CMAKE_INSTALL_PREFIX}/${ACCORD_PYTHON_DIR}/accord ${CMAKE_INSTALL_FULL_BINDIR})
file(WRITE ${site}/accord/tools.txt "${to_tools}")

# What pip would write, and what pytest finds the plugin by.
set(metadata ${site}/accord-${PROJECT_VERSION}.dist-info)
file(WRITE ${metadata}/METADATA "Metadata-Version: 2.1\nName: accord\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${metadata}/entry_points.txt "[pytest11]\naccord = accord.pytest_plugin\n")

install(DIRECTORY ${site}/accord ${metadata} DESTINATION ${ACCORD_PYTHON_DIR} PATTERN __pycache__ EXCLUDE)
