/* Breaks STREAMS-OVERLAP on the mock's h100.
 * Every stream is the same queue. */
#include "mutant.h"

void offloadStreamCreate(void** stream) { *stream = offload_side_stream(); }

void offloadStreamDestroy(void* stream) { (void)stream; }
