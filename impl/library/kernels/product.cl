// What the multiplication kernels share. The host puts this file before each of them, and defines:
//   REAL_BYTES, COMPLEX          the element type
//   HAS_ATOMICS                  0 if the device cannot update a real of that size atomically
//   VENDOR_CODE                  1 if the kernel may use what the compiler offers beyond OpenCL C 1.2
//   COMPUTE_CAPABILITY           of an NVIDIA device; else 0
//   TILE_ROWS, TILE_COLUMNS      the piece of C that is summed in registers
//   M, N, K, B_TRANSPOSED        only for a kernel that serves one shape
//
// All have the same parameters and divide the work alike. The stack is cut into chunks of consecutive
// entries, and the tiles of a chunk's C blocks are dealt out to `parts` workers. A worker keeps its sums
// while entries hit the same block, so a sorted stack needs few atomic updates and any other is still right.
//   origin    the offsets of the stack, A, B and C in their buffers, in ints and reals
//   shape     m, n, k, and the largest n and k at which B is stored transposed; m is 0 for a list of tasks
//   split     the number of entries, the entries in a chunk, parts, and how many of those lie down a block

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
#else
typedef float real;
typedef float2 real2;
#endif

#if COMPLEX
typedef real2 element;
#else
typedef real element;
#endif

#if REAL_BYTES == 8 && HAS_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#endif

#if VENDOR_CODE && COMPUTE_CAPABILITY >= 60 && defined(__NV_CL_C_VERSION)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif

// AMD's Instinct GPUs from the MI200 on.
#if VENDOR_CODE && (defined(__gfx90a__) || defined(__gfx940__) || defined(__gfx941__) || \
                    defined(__gfx942__) || defined(__gfx950__))
#define ON_CDNA 1
#else
#define ON_CDNA 0
#endif

// Clang's built-in functions for a processor, which do what OpenCL C cannot express.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define ON_CPU 1
#else
#define ON_CPU 0
#endif

#define INLINE static inline __attribute__((always_inline))

typedef struct {
  int m, n, k;
  int a, b, c;
} Task;

INLINE int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

INLINE Task read_task(global const int* stack, int index, int4 shape) {
#ifdef M
  shape = (int4)(M, N, K, 0);
#endif
  if (shape.x > 0) {
    global const int* entry = stack + 3L * index;
    const Task task = {shape.x, shape.y, shape.z, entry[0] - 1, entry[1] - 1, entry[2] - 1};
    return task;
  }
  global const int* entry = stack + 6L * index;
  const Task task = {entry[0], entry[1], entry[2], entry[3], entry[4], entry[5]};
  return task;
}

INLINE bool same_block(Task one, Task other) {
  return one.c == other.c && one.m == other.m && one.n == other.n;
}

// On a GPU the parts form a grid of tiles, with which a worker finds its tile in any block without dividing.
// Where a block is larger than the host knew, the grid is laid on it again and again.
typedef struct {
  int2 corner;  // The first row and column of the worker's tile.
  int first_row;
  int2 size;  // Of the whole grid, in rows and columns.
} Grid;

INLINE bool has_one_tile(void) {
#ifdef M
  return M <= TILE_ROWS && N <= TILE_COLUMNS;
#else
  return false;
#endif
}

INLINE Grid lay_grid(uint worker, int4 split) {
  const uint parts = has_one_tile() ? 1 : split.z, down = has_one_tile() ? 1 : split.w;
  const int2 tile = (int2)(TILE_ROWS, TILE_COLUMNS);
  const int2 corner = (int2)(worker % parts % down, worker % parts / down) * tile;
  const Grid grid = {corner, corner.x, (int2)(down, parts / down) * tile};
  return grid;
}

INLINE int first_entry(uint worker, int4 split) { return worker / (has_one_tile() ? 1 : split.z) * split.y; }

INLINE bool has_tile(Task task, int2 corner) { return corner.x < task.m && corner.y < task.n; }

// Moves on to the worker's next tile, and returns whether a block of up to m x n has one there.
INLINE bool move_grid(Grid* grid, int m, int n) {
  if (has_one_tile()) return false;
  grid->corner.x += grid->size.x;
  if (grid->corner.x >= m) grid->corner = (int2)(grid->first_row, grid->corner.y + grid->size.y);
  return grid->corner.x < m && grid->corner.y < n;
}

// B(l, j) is at l * x + j * y.
INLINE int2 b_strides(Task task, int4 shape) {
#ifdef M
  const bool transposed = B_TRANSPOSED;
#else
  const bool transposed = task.n <= shape.w && task.k <= shape.w;
#endif
  return transposed ? (int2)(task.n, 1) : (int2)(1, task.k);
}

#if REAL_BYTES == 8
typedef long bits;
#define swap_if atom_cmpxchg
#define as_bits as_long
#define as_real as_double
#else
typedef int bits;
#define swap_if atomic_cmpxchg
#define as_bits as_int
#define as_real as_float
#endif

// Only doubles use the hardware's add: that for floats may flush subnormal numbers to zero.
INLINE void add_real(global real* target, real value) {
#if !HAS_ATOMICS
  *target += value;  // The host has made the whole stack one chunk.
#elif REAL_BYTES == 8 && HAS_PTX
  __asm__ __volatile__("red.global.add.f64 [%0], %1;" ::"l"(target), "d"(value));
#elif REAL_BYTES == 8 && ON_CDNA
  __builtin_amdgcn_global_atomic_fadd_f64(target, value);  // C is never in host memory, where this fails.
#elif REAL_BYTES == 8 && VENDOR_CODE && __OPENCL_C_VERSION__ >= 200 && \
    defined(__opencl_c_ext_fp64_global_atomic_add)
  atomic_fetch_add_explicit((volatile global atomic_double*)target, value, memory_order_relaxed,
                            memory_scope_device);
#else
#if ON_CPU
  bits seen = __atomic_load_n((global bits*)target, __ATOMIC_RELAXED);
#else
  bits seen = 0;  // OpenCL 1.2 has no atomic load, and a plain one would race with other workers' updates.
#endif
  bits guess;
  do {
    guess = seen;
    seen = swap_if((volatile global bits*)target, guess, as_bits(as_real(guess) + value));
  } while (seen != guess);
#endif
}

INLINE element multiply_add(element x, element y, element sum) {
#if COMPLEX
  return sum + x.x * y + x.y * (element)(-y.y, y.x);
#else
  return sum + x * y;
#endif
}

// Complex data need only be aligned as its parts are.
INLINE element load_element(global const real* block, int index) {
#if COMPLEX
  return vload2(index, block);
#else
  return block[index];
#endif
}

INLINE void add_element(global real* block, int index, element value) {
#if COMPLEX
  add_real(block + 2L * index, value.x);
  add_real(block + 2L * index + 1, value.y);
#else
  add_real(block + index, value);
#endif
}
