# The time is virtual, so this comparison with the GPU does not depend on the machine. It covers the sizes
# for which the manual claims 15%.
add_opencl_program(mock_pipelines pipelines.cpp)
add_opencl_program(mock_throughput throughput.cpp)
add_test(NAME mock.h100-prediction
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_prediction.py
                 $<TARGET_FILE:accord-mock> $<TARGET_FILE:mock_pipelines> held-out 1048576)

add_opencl_program(mock_growth growth.cpp)
set(check_growth Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_growth.py $<TARGET_FILE:accord-mock>
                 $<TARGET_FILE:mock_growth>)
add_test(NAME mock.growth.memory COMMAND ${check_growth} polled-uploads chained-queues joined-queues --memory-only)
add_test(NAME mock.growth COMMAND ${check_growth})
set_tests_properties(mock.growth PROPERTIES LABELS full RUN_SERIAL ON)
