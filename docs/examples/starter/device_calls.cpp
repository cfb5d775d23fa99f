// The four optional calls through which CP2K starts an offload backend and chooses its device.
#include <accord/acc.h>
#include <accord/offload.h>

int libxstream_init() { return 0; }
int libxstream_device_count(int* ndevices) { return c_dbcsr_acc_get_ndevices(ndevices); }
int libxstream_device_set_active(int device_id) { return c_dbcsr_acc_set_active_device(device_id); }
int libxstream_mem_info(size_t* mem_free, size_t* mem_total) {
  return c_dbcsr_acc_dev_mem_info(mem_free, mem_total);
}
