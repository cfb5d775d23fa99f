// What the three multiplication kernels share. The host puts this file before each of them, and defines:
//   REAL_BYTES, COMPLEX          the element type
//   HAS_ATOMICS                  0 if the device cannot update a real of that size atomically
//   COMPUTE_CAPABILITY           of an NVIDIA device, where PTX is wanted; else 0
//   TILE_ROWS, TILE_COLUMNS      the piece of C that is summed in registers
//   M, N, K, B_TRANSPOSED        only for a kernel that serves one shape
//
// All three have the same parameters and divide the work alike. The stack is cut into chunks of consecutive
// entries, and the tiles of a chunk's C blocks are dealt out to `parts` workers. A worker keeps its sums
// while entries hit the same block, so a sorted stack needs few atomic updates and any other is still right.
//   origin    the offsets of the stack, A, B and C in their buffers, in ints and reals
//   shape     m, n, k, and the largest n and k at which B is stored transposed; m is 0 for a list of tasks
//   split     the number of entries, the entries in a chunk, and parts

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
#endif

#if COMPUTE_CAPABILITY >= 60 && defined(__NV_CL_C_VERSION)
#define HAS_PTX 1
#else
#define HAS_PTX 0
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

INLINE void add_real(global real* target, real value) {
#if !HAS_ATOMICS
  *target += value;  // The host has made the whole stack one chunk.
#elif REAL_BYTES == 8 && HAS_PTX
  // PTX has the same for floats, but that flushes subnormal numbers to zero.
  __asm__ __volatile__("red.global.add.f64 [%0], %1;" ::"l"(target), "d"(value));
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
