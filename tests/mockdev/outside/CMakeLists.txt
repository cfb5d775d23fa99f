# Programs from elsewhere. Debian's PyOpenCL belongs to Debian's Python.
accord_add_mock_test(mock.outside.clinfo COMMAND clinfo --all-props --raw)
set_tests_properties(mock.outside.clinfo PROPERTIES PASS_REGULAR_EXPRESSION "CL_DEVICE_NAME +Accord Mock H100"
                                                    FAIL_REGULAR_EXPRESSION "replay:")
accord_add_mock_test(mock.outside.pyopencl SCHEDULE random
                     COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_arrays.py)
accord_add_mock_test(mock.outside.clblast-axpy PROFILE integrated COMMAND clblast_test_xaxpy)
accord_add_mock_test(mock.outside.clblast-dot SCHEDULE random COMMAND clblast_test_xdot)
accord_add_mock_test(mock.outside.clblast-gemv PROFILE awkward COMMAND clblast_test_xgemv)
set_tests_properties(mock.outside.clblast-gemv PROPERTIES LABELS full)
