/* Breaks MEM-INFO-FOLLOWS-ALLOCATIONS.
 * All memory is always reported as free. */
#include "mutant.h"

int libxstream_mem_info(size_t* available, size_t* total) {
  const int code = REAL(libxstream_mem_info)(available, total);
  *available = *total;
  return code;
}
