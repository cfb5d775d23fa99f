/* The release's C functions. The compiler refuses this file if today's headers give one another type. */
#include <accord/acc.h>
#include <accord/accord.h>
#include <accord/assembly.h>
#include <accord/dbm.h>
#include <accord/libsmm.h>
#include <accord/offload.h>
#include <accord/opencl.h>

int c_dbcsr_acc_init(void);
int c_dbcsr_acc_finalize(void);
void c_dbcsr_acc_clear_errors(void);
int c_dbcsr_acc_get_ndevices(int*);
int c_dbcsr_acc_set_active_device(int);
int c_dbcsr_acc_device_synchronize(void);
int c_dbcsr_acc_stream_priority_range(int*, int*);
int c_dbcsr_acc_stream_create(void**, const char*, int);
int c_dbcsr_acc_stream_destroy(void*);
int c_dbcsr_acc_stream_sync(void*);
int c_dbcsr_acc_stream_wait_event(void*, void*);
int c_dbcsr_acc_event_create(void**);
int c_dbcsr_acc_event_destroy(void*);
int c_dbcsr_acc_event_record(void*, void*);
int c_dbcsr_acc_event_query(void*, c_dbcsr_acc_bool_t*);
int c_dbcsr_acc_event_synchronize(void*);
int c_dbcsr_acc_dev_mem_allocate(void**, size_t);
int c_dbcsr_acc_dev_mem_deallocate(void*);
int c_dbcsr_acc_dev_mem_set_ptr(void**, void*, size_t);
int c_dbcsr_acc_host_mem_allocate(void**, size_t, void*);
int c_dbcsr_acc_host_mem_deallocate(void*, void*);
int c_dbcsr_acc_memcpy_h2d(const void*, void*, size_t, void*);
int c_dbcsr_acc_memcpy_d2h(const void*, void*, size_t, void*);
int c_dbcsr_acc_memcpy_d2d(const void*, void*, size_t, void*);
int c_dbcsr_acc_memset_zero(void*, size_t, size_t, void*);
int c_dbcsr_acc_dev_mem_info(size_t*, size_t*);
void c_dbcsr_timeset(const char**, const int*, int*);
void c_dbcsr_timestop(const int*);
const char* accord_version(void);
int accord_backend_count(void);
const char* accord_backend_name(int);
const char* accord_active_backend(void);
const char* accord_device_name(int);
const char* accord_error_message(void);
const accord_setting_t* accord_setting(int);
long long int accord_counter(const char*);
int accord_opencl_context(cl_context*, cl_device_id*);
int accord_opencl_queue(void*, cl_command_queue*);
int accord_opencl_buffer(const void*, cl_mem*, size_t*);
int accord_opencl_symbol(const void*, cl_mem*, size_t*);
int accord_opencl_heap(cl_mem*, size_t*);
const char* accord_opencl_heap_source(void);
const char* accord_assembly_error(void);
int accord_matrix_from_pattern(const accord_matrix_options_t*, int, int, const int*, const int*,
                               accord_matrix**);
int accord_matrix_from_elements(const accord_matrix_options_t*, int, int, int, const int*, accord_matrix**);
void accord_matrix_destroy(accord_matrix*);
int accord_color_elements(int, int, int, const int*, int*, int*);
int accord_matrix_source(accord_matrix*, const char*, const char**);
int accord_matrix_bind(accord_matrix*, cl_kernel, cl_uint, cl_uint*);
int accord_matrix_begin(accord_matrix*, int);
int accord_matrix_launch(accord_matrix*, cl_kernel, cl_uint, int);
int accord_matrix_end(accord_matrix*, int*, int*);
int accord_matrix_csr(const accord_matrix*, accord_matrix_csr_t*);
int accord_matrix_download(const accord_matrix*, void*, size_t);
const char* offloadGetErrorName(offloadError_t);
offloadError_t offloadGetLastError(void);
void offloadStreamCreate(offloadStream_t*);
void offloadStreamDestroy(offloadStream_t);
void offloadStreamSynchronize(offloadStream_t);
void offloadStreamWaitEvent(offloadStream_t, offloadEvent_t);
void offloadEventCreate(offloadEvent_t*);
void offloadEventDestroy(offloadEvent_t);
void offloadEventRecord(offloadEvent_t, offloadStream_t);
void offloadEventSynchronize(offloadEvent_t);
_Bool offloadEventQuery(offloadEvent_t);
void offloadMalloc(void**, size_t);
void offloadFree(void*);
void offloadMallocHost(void**, size_t);
void offloadFreeHost(void*);
void offloadMemcpyAsyncHtoD(void*, const void*, size_t, offloadStream_t);
void offloadMemcpyAsyncDtoH(void*, const void*, size_t, offloadStream_t);
void offloadMemcpyAsyncDtoD(void*, const void*, size_t, offloadStream_t);
void offloadMemsetAsync(void*, int, size_t, offloadStream_t);
void offloadMemcpyHtoD(void*, const void*, size_t);
void offloadMemcpyDtoH(void*, const void*, size_t);
void offloadMemset(void*, int, size_t);
void offloadDeviceSynchronize(void);
void offloadMemcpyToSymbol(const void*, const void*, size_t);
void offloadEnsureMallocHeapSize(size_t);
int libxstream_init(void);
int libxstream_device_count(int*);
int libxstream_device_set_active(int);
int libxstream_mem_info(size_t*, size_t*);
void dbm_multiply_gpu_launch_kernel(offloadStream_t, double, int, const dbm_task_t*, const dbm_task_t*,
                                    const double*, const double*, double*);
int libsmm_acc_init(void);
int libsmm_acc_finalize(void);
c_dbcsr_acc_bool_t libsmm_acc_is_thread_safe(void);
int libsmm_acc_transpose(const int*, int, int, void*, libsmm_acc_data_t, int, int, int, void*);
int libsmm_acc_process(const int*, const int*, int, libsmm_acc_data_t, const void*, const void*, void*, int,
                       int, int, int, c_dbcsr_acc_bool_t, void*, void*);
int c_calculate_norms(const double*, int, const int*, const int*, float*, void*);
