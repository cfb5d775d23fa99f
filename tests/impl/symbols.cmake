# Script: LIBRARY must export exactly the names in the file EXPECTED. A name may be added to that list, but
# never taken off it, since programs link against it.
execute_process(COMMAND ${NM} --dynamic --defined-only --format=just-symbols ${LIBRARY} OUTPUT_VARIABLE output
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${output}")
file(STRINGS ${EXPECTED} missing)
set(extra ${exported})
list(REMOVE_ITEM extra ${missing})
list(REMOVE_ITEM missing ${exported})
if(missing OR extra)
  message(FATAL_ERROR "Not exported: ${missing}\nExported but not listed: ${extra}")
endif()
