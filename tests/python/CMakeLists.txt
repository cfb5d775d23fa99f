add_library(python_broken_backend MODULE broken_backend.c)
target_link_libraries(python_broken_backend PRIVATE accord::accord)

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/${ACCORD_PYTHON_DIR} PYTHONDONTWRITEBYTECODE=1
                TOOLS_FOLDER=$<TARGET_FILE_DIR:accord-info> BROKEN_BACKEND=$<TARGET_FILE:python_broken_backend>
                PYOPENCL_NO_CACHE=1)
set(names tools fixture example)
set(files ${CMAKE_CURRENT_SOURCE_DIR}/test_tools.py ${CMAKE_CURRENT_SOURCE_DIR}/test_fixture.py
          ${PROJECT_SOURCE_DIR}/docs/examples/test_on_mock.py)
foreach(name file IN ZIP_LISTS names files)
  # Debian's pytest and PyOpenCL belong to Debian's Python.
  add_test(NAME python.${name} COMMAND /usr/bin/python3 -m pytest -p no:cacheprovider ${file})
  set_tests_properties(python.${name} PROPERTIES ENVIRONMENT "${environment}"
                                                 ENVIRONMENT_MODIFICATION ACCORD_PREFIX=unset:)
endforeach()
