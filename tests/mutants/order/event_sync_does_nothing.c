/* Breaks ORDER-BY-EVENT-SYNC.
 * An event synchronize only queries. */
#include "mutant.h"

void offloadEventSynchronize(void* event) { REAL(offloadEventQuery)(event); }
