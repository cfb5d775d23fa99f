# Script: runs the tests FILTER of PROGRAM under OCLGRIND, which exits with 0 whatever it finds, and so judges
# its log. That must be empty, or match EXPECT if that is given.
file(REMOVE ${LOG})
execute_process(COMMAND ${OCLGRIND} --data-races --uniform-writes --log ${LOG} ${PROGRAM} --gtest_filter=${FILTER}
                        --gtest_also_run_disabled_tests COMMAND_ERROR_IS_FATAL ANY)
file(READ ${LOG} findings LIMIT 4000)
if(NOT DEFINED EXPECT)
  set(EXPECT "^$")
endif()
if(NOT findings MATCHES "${EXPECT}")
  message(FATAL_ERROR "Oclgrind's log does not match \"${EXPECT}\":\n${findings}")
endif()
