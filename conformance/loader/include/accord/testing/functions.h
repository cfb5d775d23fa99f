/* The functions of each interface, as lists for code that treats them all alike.
 *
 * Each list calls X(result, name, (parameters), (arguments)) once for each function.
 */
#ifndef ACCORD_TESTING_FUNCTIONS_H
#define ACCORD_TESTING_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* An empty parameter list. GoogleMock does not understand (void), and C needs it. */
#ifdef __cplusplus
#define ACCORD_NONE
#else
#define ACCORD_NONE void
#endif

/* clang-format off */

/* The offload functions that return nothing, and those that return something. */
#define ACCORD_OFFLOAD_PROCEDURES(X) \
  X(void, offloadStreamCreate, (void** stream), (stream)) \
  X(void, offloadStreamDestroy, (void* stream), (stream)) \
  X(void, offloadStreamSynchronize, (void* stream), (stream)) \
  X(void, offloadStreamWaitEvent, (void* stream, void* event), (stream, event)) \
  X(void, offloadEventCreate, (void** event), (event)) \
  X(void, offloadEventDestroy, (void* event), (event)) \
  X(void, offloadEventRecord, (void* event, void* stream), (event, stream)) \
  X(void, offloadEventSynchronize, (void* event), (event)) \
  X(void, offloadMalloc, (void** ptr, size_t size), (ptr, size)) \
  X(void, offloadFree, (void* ptr), (ptr)) \
  X(void, offloadMallocHost, (void** ptr, size_t size), (ptr, size)) \
  X(void, offloadFreeHost, (void* ptr), (ptr)) \
  X(void, offloadMemcpyAsyncHtoD, (void* to, const void* from, size_t size, void* stream), (to, from, size, stream)) \
  X(void, offloadMemcpyAsyncDtoH, (void* to, const void* from, size_t size, void* stream), (to, from, size, stream)) \
  X(void, offloadMemcpyAsyncDtoD, (void* to, const void* from, size_t size, void* stream), (to, from, size, stream)) \
  X(void, offloadMemcpyHtoD, (void* to, const void* from, size_t size), (to, from, size)) \
  X(void, offloadMemcpyDtoH, (void* to, const void* from, size_t size), (to, from, size)) \
  X(void, offloadMemsetAsync, (void* ptr, int val, size_t size, void* stream), (ptr, val, size, stream)) \
  X(void, offloadMemset, (void* ptr, int val, size_t size), (ptr, val, size)) \
  X(void, offloadDeviceSynchronize, (ACCORD_NONE), ()) \
  X(void, offloadMemcpyToSymbol, (const void* symbol, const void* from, size_t size), (symbol, from, size)) \
  X(void, offloadEnsureMallocHeapSize, (size_t size), (size))
#define ACCORD_OFFLOAD_QUERIES(X) \
  X(const char*, offloadGetErrorName, (int error), (error)) \
  X(int, offloadGetLastError, (ACCORD_NONE), ()) \
  X(bool, offloadEventQuery, (void* event), (event))
#define ACCORD_OFFLOAD_FUNCTIONS(X) ACCORD_OFFLOAD_PROCEDURES(X) ACCORD_OFFLOAD_QUERIES(X)

#define ACCORD_DEVICE_FUNCTIONS(X) \
  X(int, libxstream_init, (ACCORD_NONE), ()) \
  X(int, libxstream_device_count, (int* count), (count)) \
  X(int, libxstream_device_set_active, (int device), (device)) \
  X(int, libxstream_mem_info, (size_t* available, size_t* total), (available, total))

#define ACCORD_ACC_FUNCTIONS(X) \
  X(int, c_dbcsr_acc_init, (ACCORD_NONE), ()) \
  X(int, c_dbcsr_acc_finalize, (ACCORD_NONE), ()) \
  X(void, c_dbcsr_acc_clear_errors, (ACCORD_NONE), ()) \
  X(int, c_dbcsr_acc_get_ndevices, (int* count), (count)) \
  X(int, c_dbcsr_acc_set_active_device, (int device), (device)) \
  X(int, c_dbcsr_acc_device_synchronize, (ACCORD_NONE), ()) \
  X(int, c_dbcsr_acc_stream_priority_range, (int* least, int* greatest), (least, greatest)) \
  X(int, c_dbcsr_acc_stream_create, (void** stream, const char* name, int priority), (stream, name, priority)) \
  X(int, c_dbcsr_acc_stream_destroy, (void* stream), (stream)) \
  X(int, c_dbcsr_acc_stream_sync, (void* stream), (stream)) \
  X(int, c_dbcsr_acc_stream_wait_event, (void* stream, void* event), (stream, event)) \
  X(int, c_dbcsr_acc_event_create, (void** event), (event)) \
  X(int, c_dbcsr_acc_event_destroy, (void* event), (event)) \
  X(int, c_dbcsr_acc_event_record, (void* event, void* stream), (event, stream)) \
  X(int, c_dbcsr_acc_event_query, (void* event, int* done), (event, done)) \
  X(int, c_dbcsr_acc_event_synchronize, (void* event), (event)) \
  X(int, c_dbcsr_acc_dev_mem_allocate, (void** ptr, size_t size), (ptr, size)) \
  X(int, c_dbcsr_acc_dev_mem_deallocate, (void* ptr), (ptr)) \
  X(int, c_dbcsr_acc_dev_mem_set_ptr, (void** view, void* base, size_t offset), (view, base, offset)) \
  X(int, c_dbcsr_acc_host_mem_allocate, (void** ptr, size_t size, void* stream), (ptr, size, stream)) \
  X(int, c_dbcsr_acc_host_mem_deallocate, (void* ptr, void* stream), (ptr, stream)) \
  X(int, c_dbcsr_acc_memcpy_h2d, (const void* from, void* to, size_t size, void* stream), (from, to, size, stream)) \
  X(int, c_dbcsr_acc_memcpy_d2h, (const void* from, void* to, size_t size, void* stream), (from, to, size, stream)) \
  X(int, c_dbcsr_acc_memcpy_d2d, (const void* from, void* to, size_t size, void* stream), (from, to, size, stream)) \
  X(int, c_dbcsr_acc_memset_zero, (void* ptr, size_t offset, size_t size, void* stream), (ptr, offset, size, stream)) \
  X(int, c_dbcsr_acc_dev_mem_info, (size_t* available, size_t* total), (available, total))

/* These two need the types of <accord/libsmm.h> and <accord/dbm.h>. */
#define ACCORD_LIBSMM_FUNCTIONS(X) \
  X(int, libsmm_acc_init, (ACCORD_NONE), ()) \
  X(int, libsmm_acc_finalize, (ACCORD_NONE), ()) \
  X(int, libsmm_acc_is_thread_safe, (ACCORD_NONE), ()) \
  X(int, libsmm_acc_transpose, \
    (const int* list, int offset, int size, void* data, libsmm_acc_data_t type, int m, int n, int limit, void* stream), \
    (list, offset, size, data, type, m, n, limit, stream)) \
  X(int, libsmm_acc_process, \
    (const int* host_stack, const int* stack, int size, libsmm_acc_data_t type, const void* a, const void* b, void* c, \
     int m, int n, int k, int limit, int one_shape, void* stack_stream, void* c_stream), \
    (host_stack, stack, size, type, a, b, c, m, n, k, limit, one_shape, stack_stream, c_stream)) \
  X(int, c_calculate_norms, \
    (const double* matrix, int blocks, const int* offsets, const int* sizes, float* norms, void* stream), \
    (matrix, blocks, offsets, sizes, norms, stream))
#define ACCORD_DBM_FUNCTIONS(X) \
  X(void, dbm_multiply_gpu_launch_kernel, \
    (void* stream, double alpha, int size, const dbm_task_t* host_tasks, const dbm_task_t* tasks, const double* a, \
     const double* b, double* c), \
    (stream, alpha, size, host_tasks, tasks, a, b, c))

#define ACCORD_ALL_FUNCTIONS(X) \
  ACCORD_OFFLOAD_FUNCTIONS(X) ACCORD_DEVICE_FUNCTIONS(X) ACCORD_ACC_FUNCTIONS(X) ACCORD_LIBSMM_FUNCTIONS(X) \
  ACCORD_DBM_FUNCTIONS(X)

/* The add-ons are no part of that list, so that its users need neither <accord/grid.h> nor <accord/pw.h>. */
#define ACCORD_GRID_FUNCTIONS(X) \
  X(void, grid_gpu_create_task_list, \
    (bool ortho, int ntasks, int nlevels, int natoms, int nkinds, int nblocks, const int* block_offsets, \
     const double* atom_positions, const int* atom_kinds, const grid_basis_set** basis_sets, const int* level, \
     const int* iatom, const int* jatom, const int* iset, const int* jset, const int* ipgf, const int* jpgf, \
     const int* border_mask, const int* block_num, const double* radius, const double* rab, const int* npts_global, \
     const int* npts_local, const int* shift_local, const int* border_width, const double* dh, const double* dh_inv, \
     void** list), \
    (ortho, ntasks, nlevels, natoms, nkinds, nblocks, block_offsets, atom_positions, atom_kinds, basis_sets, level, \
     iatom, jatom, iset, jset, ipgf, jpgf, border_mask, block_num, radius, rab, npts_global, npts_local, shift_local, \
     border_width, dh, dh_inv, list)) \
  X(void, grid_gpu_free_task_list, (void* list), (list)) \
  X(void, grid_gpu_collocate_task_list, \
    (const void* list, enum grid_func func, int nlevels, const offload_buffer* pab, offload_buffer** grids), \
    (list, func, nlevels, pab, grids)) \
  X(void, grid_gpu_integrate_task_list, \
    (const void* list, bool tau, int nlevels, const offload_buffer* pab, const offload_buffer** grids, \
     offload_buffer* hab, double* forces, double* virial), \
    (list, tau, nlevels, pab, grids, hab, forces, virial))
#define ACCORD_PW_FUNCTIONS(X) \
  X(void, pw_gpu_init, (ACCORD_NONE), ()) \
  X(void, pw_gpu_finalize, (ACCORD_NONE), ()) \
  X(void, pw_gpu_cfffg, (const double* in, double* out, const int* map, const int* npts, int ngpts, double scale), \
    (in, out, map, npts, ngpts, scale)) \
  X(void, pw_gpu_sfffc, \
    (const double* in, double* out, const int* map, const int* npts, int ngpts, int nmaps, double scale), \
    (in, out, map, npts, ngpts, nmaps, scale)) \
  X(void, pw_gpu_cff, (const double* in, double* out, const int* npts), (in, out, npts)) \
  X(void, pw_gpu_ffc, (const double* in, double* out, const int* npts), (in, out, npts)) \
  X(void, pw_gpu_cf, (const double* in, double* out, const int* npts), (in, out, npts)) \
  X(void, pw_gpu_fc, (const double* in, double* out, const int* npts), (in, out, npts)) \
  X(void, pw_gpu_f, (const double* in, double* out, int dir, int n, int m), (in, out, dir, n, m)) \
  X(void, pw_gpu_fg, \
    (const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts, double scale), \
    (in, out, map, npts, mmax, ngpts, scale)) \
  X(void, pw_gpu_sf, \
    (const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts, int nmaps, double scale), \
    (in, out, map, npts, mmax, ngpts, nmaps, scale))
#define ACCORD_ADD_ON_FUNCTIONS(X) ACCORD_GRID_FUNCTIONS(X) ACCORD_PW_FUNCTIONS(X)

/* clang-format on */

#endif
