/* Breaks ACTIVATE-REJECTS-BAD-ID.
 * The offload interface tests a device number only against the upper limit. */
#include "mutant.h"

int libxstream_device_set_active(int id) { return REAL(libxstream_device_set_active)(id < 0 ? 0 : id); }
