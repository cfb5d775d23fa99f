/* Breaks EXPORTS-COMPLETE.
 * The event query has a misspelled name. */
#define HOST_FUNCTION
#define offloadEventQuery offloadQueryEvent
#include "host_offload.h"
