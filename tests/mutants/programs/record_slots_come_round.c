/* Breaks RANDOM-PROGRAMS.
 * Records take the slots of a ring of 4,096, and an event whose slot has been taken again counts as done. */
#include "mutant.h"

static uintptr_t records;

void offloadEventRecord(void* event, void* stream) {
  *state_of(event) = (void*)__atomic_add_fetch(&records, 1, __ATOMIC_SEQ_CST);
  REAL(offloadEventRecord)(event, stream);
}

void offloadEventSynchronize(void* event) {
  if (__atomic_load_n(&records, __ATOMIC_SEQ_CST) - (uintptr_t)*state_of(event) < 4096)
    REAL(offloadEventSynchronize)(event);
}
