/* Sparse matrices that a kernel of your own assembles in place.
 *
 * Each function that returns int gives 0, or a negative OpenCL code with accord_assembly_error() set. A call
 * that fails leaves the matrix's values as they were. Rows, columns and nodes count blocks, from 0. A matrix
 * is for one thread at a time.
 */
#ifndef ACCORD_ASSEMBLY_H
#define ACCORD_ASSEMBLY_H

#include <accord/opencl.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct accord_matrix accord_matrix;

enum { ACCORD_DOUBLE = 0, ACCORD_FLOAT = 1 };
enum { ACCORD_ATOMIC = 0, ACCORD_COLORED = 1 };
enum { ACCORD_FROM_ZERO = 0, ACCORD_FROM_CURRENT = 1 };

/* Start from {0}, and give either a stream or a queue. */
typedef struct accord_matrix_options_t {
  int scalar;             /* ACCORD_DOUBLE or ACCORD_FLOAT */
  int block_size;         /* 0 or 1 for CSR, up to 64 for block CSR */
  int synchronization;    /* ACCORD_ATOMIC or ACCORD_COLORED */
  int group_size;         /* 0, or the work-items of a group that sums its elements before it adds them */
  void* stream;           /* an offload or ACC stream */
  cl_command_queue queue; /* or an in-order queue of your own, which the matrix retains */
  cl_context context;     /* NULL, or that queue's context */
  void* reserved[4];      /* NULL */
} accord_matrix_options_t;

/* The arrays last as long as the matrix, except device_values: each successful assembly replaces it. */
typedef struct accord_matrix_csr_t {
  int rows, columns, block_size;
  int blocks;                /* values has blocks * block_size^2 scalars, each block by rows */
  int colors;                /* the launches that accord_matrix_launch makes */
  const int* row_starts;     /* rows + 1 */
  const int* column_indices; /* ascending in each row */
  cl_mem device_row_starts, device_column_indices, device_values;
} accord_matrix_csr_t;

/* Why the calling thread's latest failed call failed. */
const char* accord_assembly_error(void);

/* Both copy their input, and start with values of zero. The columns of a row must ascend. */
int accord_matrix_from_pattern(const accord_matrix_options_t* options, int rows, int columns,
                               const int* row_starts, const int* column_indices, accord_matrix** matrix);
/* Couples each pair of nodes of each element. A negative node is left out. */
int accord_matrix_from_elements(const accord_matrix_options_t* options, int nodes, int elements,
                                int nodes_per_element, const int* connectivity, accord_matrix** matrix);
/* Accepts NULL. Queued work completes. */
void accord_matrix_destroy(accord_matrix* matrix);

/* Gives each element a colour from 0 to *colors - 1, such that no two of one colour share a node. */
int accord_color_elements(int nodes, int elements, int nodes_per_element, const int* connectivity,
                          int* element_colors, int* colors);

/* OpenCL C to put before your kernel. All that it defines starts with `name` and an underscore, so one kernel
 * can fill several matrices. The text lasts as long as the matrix. */
int accord_matrix_source(accord_matrix* matrix, const char* name, const char** source);

/* Sets the arguments that <name>_PARAMETERS declares from index `first` on, for this and later assemblies.
 * `next`, unless NULL, receives the index after them. */
int accord_matrix_bind(accord_matrix* matrix, cl_kernel kernel, cl_uint first, cl_uint* next);

/* Opens an assembly from ACCORD_FROM_ZERO or ACCORD_FROM_CURRENT. It does not wait. */
int accord_matrix_begin(accord_matrix* matrix, int start);
/* For a matrix made from elements: binds the kernel, and enqueues at least `items_per_element` work-items for
 * each element, one colour after another. If it fails, so does the assembly. */
int accord_matrix_launch(accord_matrix* matrix, cl_kernel kernel, cl_uint first, int items_per_element);
/* Waits for the queue and closes the assembly. The matrix takes the new values only if all went well. For an
 * entry outside the pattern, `row` and `column` receive its place, and otherwise -1. Either may be NULL. */
int accord_matrix_end(accord_matrix* matrix, int* row, int* column);

/* Both give the values of the latest successful assembly. `bytes` must be their exact size. */
int accord_matrix_csr(const accord_matrix* matrix, accord_matrix_csr_t* csr);
int accord_matrix_download(const accord_matrix* matrix, void* values, size_t bytes);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
