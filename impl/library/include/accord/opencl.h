/* The OpenCL objects behind libaccord's handles, for programs that run kernels of their own.
 *
 * Each function that returns int gives 0, or a negative OpenCL code with accord_error_message() set. The
 * objects stay the library's: retain one to keep it longer than the handle or pointer that it came from.
 */
#ifndef ACCORD_OPENCL_H
#define ACCORD_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The context and device of the calling thread's active device. Either output may be NULL. The context
 * lasts until ACC's finalize, and beyond that while any stream or memory is alive on the device. */
int accord_opencl_context(cl_context* context, cl_device_id* device);

/* A program on that context, built once for each source and options, and kept in ACCORD_CACHE. It lasts as
 * long as the context. options may be NULL. The compiler's warnings are off. */
int accord_opencl_program(const char* source, const char* options, cl_program* program);

/* The in-order queue of an offload or ACC stream. Events, stream waits and device waits cover what you
 * enqueue on it. */
int accord_opencl_queue(void* stream, cl_command_queue* queue);

/* The buffer that a device pointer lies in, and the pointer's offset into it in bytes. */
int accord_opencl_buffer(const void* device_pointer, cl_mem* buffer, size_t* offset);

/* The storage that offloadMemcpyToSymbol keeps for a symbol on the active device. It starts at offset 0,
 * and moves when a later copy is larger than all before it. size may be NULL. */
int accord_opencl_symbol(const void* symbol, cl_mem* buffer, size_t* size);

/* The active device's heap, and the bytes that it can hand out. It moves when offloadEnsureMallocHeapSize
 * grows it. capacity may be NULL. */
int accord_opencl_heap(cl_mem* heap, size_t* capacity);

/* OpenCL C to put before a kernel that takes the heap as a `global uint*` argument. It defines
 *   global void* accord_malloc(global uint* heap, ulong bytes);      0 if there is no room
 *   void accord_free(global uint* heap, global void* block, ulong bytes);
 */
const char* accord_opencl_heap_source(void);

#ifdef __cplusplus
}
#endif

#endif
