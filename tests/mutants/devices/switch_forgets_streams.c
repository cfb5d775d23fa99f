/* Breaks HANDLES-SURVIVE-DEVICE-SWITCH on the mock's two-gpus.
 * Activating another device empties the table of streams. */
#include "mutant.h"

static int active;
static char tables[256];
static unsigned char switches;

int c_dbcsr_acc_set_active_device(int device) {
  if (device != active) active = device, ++switches;
  return REAL(c_dbcsr_acc_set_active_device)(device);
}

int c_dbcsr_acc_stream_create(void** stream, const char* name, int priority) {
  const int result = REAL(c_dbcsr_acc_stream_create)(stream, name, priority);
  *state_of(*stream) = &tables[switches];
  return result;
}

int c_dbcsr_acc_stream_sync(void* stream) {
  return *state_of(stream) == &tables[switches] ? REAL(c_dbcsr_acc_stream_sync)(stream) : -1;
}
