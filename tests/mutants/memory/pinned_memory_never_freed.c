/* Breaks NO-GROWTH.
 * Freeing pinned memory does nothing. */
#include "mutant.h"

void offloadFreeHost(void* pointer) { (void)pointer; }
