/* Breaks DESTROY-DOES-NOT-BLOCK.
 * Destroying a stream finishes it first. */
#include "mutant.h"

void offloadStreamDestroy(void* stream) {
  REAL(offloadStreamSynchronize)(stream);
  REAL(offloadStreamDestroy)(stream);
}
