// The functions of spec/ that can fail. The mock learns of their calls from a backend's annotations.
#pragma once

#include <array>

namespace accord::mock {

struct LibraryCall {
  const char* name;
  bool takes_size = false;  // so that faults can choose by it
};

inline constexpr auto kLibraryCalls = std::to_array<LibraryCall>({
    {"offloadMalloc", true},
    {"offloadMallocHost", true},
    {"offloadMemset", true},
    {"offloadMemsetAsync", true},
    {"offloadMemcpyAsyncHtoD", true},
    {"offloadMemcpyAsyncDtoH", true},
    {"offloadMemcpyAsyncDtoD", true},
    {"offloadMemcpyHtoD", true},
    {"offloadMemcpyDtoH", true},
    {"offloadMemcpyToSymbol", true},
    {"c_dbcsr_acc_dev_mem_allocate", true},
    {"c_dbcsr_acc_host_mem_allocate", true},
    {"c_dbcsr_acc_memcpy_h2d", true},
    {"c_dbcsr_acc_memcpy_d2h", true},
    {"c_dbcsr_acc_memcpy_d2d", true},
    {"c_dbcsr_acc_memset_zero", true},
    {"offloadFree"},
    {"offloadFreeHost"},
    {"offloadStreamCreate"},
    {"offloadStreamDestroy"},
    {"offloadStreamSynchronize"},
    {"offloadStreamWaitEvent"},
    {"offloadEventCreate"},
    {"offloadEventDestroy"},
    {"offloadEventRecord"},
    {"offloadEventSynchronize"},
    {"offloadEventQuery"},
    {"offloadDeviceSynchronize"},
    {"offloadEnsureMallocHeapSize"},
    {"dbm_multiply_gpu_launch_kernel"},
    {"c_dbcsr_acc_init"},
    {"c_dbcsr_acc_finalize"},
    {"c_dbcsr_acc_get_ndevices"},
    {"c_dbcsr_acc_set_active_device"},
    {"c_dbcsr_acc_device_synchronize"},
    {"c_dbcsr_acc_stream_priority_range"},
    {"c_dbcsr_acc_stream_create"},
    {"c_dbcsr_acc_stream_destroy"},
    {"c_dbcsr_acc_stream_sync"},
    {"c_dbcsr_acc_stream_wait_event"},
    {"c_dbcsr_acc_event_create"},
    {"c_dbcsr_acc_event_destroy"},
    {"c_dbcsr_acc_event_record"},
    {"c_dbcsr_acc_event_query"},
    {"c_dbcsr_acc_event_synchronize"},
    {"c_dbcsr_acc_dev_mem_deallocate"},
    {"c_dbcsr_acc_dev_mem_set_ptr"},
    {"c_dbcsr_acc_dev_mem_info"},
    {"c_dbcsr_acc_host_mem_deallocate"},
    {"libsmm_acc_init"},
    {"libsmm_acc_finalize"},
    {"libsmm_acc_transpose"},
    {"libsmm_acc_process"},
    {"c_calculate_norms"},
});

}  // namespace accord::mock
