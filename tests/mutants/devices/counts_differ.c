/* Breaks INTERFACES-AGREE-ON-DEVICES.
 * One interface counts a device that the other filters out. */
#include "mutant.h"

int libxstream_device_count(int* count) {
  const int code = REAL(libxstream_device_count)(count);
  ++*count;
  return code;
}
