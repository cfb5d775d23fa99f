# A layer that serves any API cannot include an OpenCL header: its own options make that an error.
list(GET OpenCL_INCLUDE_DIRS 0 opencl_headers)
foreach(layer config core checkers host)
  add_test(NAME mock.layer.${layer}
           COMMAND ${CMAKE_CXX_COMPILER} "$<TARGET_PROPERTY:accord_mock_${layer},COMPILE_OPTIONS>" -fsyntax-only
                   -I${opencl_headers} -x c++ ${opencl_headers}/CL/cl.h
           COMMAND_EXPAND_LISTS)
  set_tests_properties(mock.layer.${layer} PROPERTIES PASS_REGULAR_EXPRESSION "error: attempt to use (a )?poisoned")
endforeach()
