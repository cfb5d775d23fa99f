/* Flips DEVICE-MEMORY-HOST-READABLE to yes.
 * Device memory comes from malloc. */
#define HOST_FUNCTION
#include "host_offload.h"
