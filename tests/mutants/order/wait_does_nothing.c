/* Breaks ORDER-BY-EVENT-WAIT.
 * Stream waits are left out, as if there were one queue. */
#include "mutant.h"

void offloadStreamWaitEvent(void* stream, void* event) { (void)stream, (void)event; }
