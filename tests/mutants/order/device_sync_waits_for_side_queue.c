/* Breaks ORDER-BY-DEVICE-SYNC.
 * A device synchronize finishes only the backend's own queue. */
#include "mutant.h"

void offloadDeviceSynchronize(void) { REAL(offloadStreamSynchronize)(offload_side_stream()); }
