/* Breaks GRID-CALLS-EXPORTED.
 * The heap size call has a misspelled name. */
#define HOST_FUNCTION
#define offloadEnsureMallocHeapSize offloadEnsureHeapSize
#include "host_offload.h"
