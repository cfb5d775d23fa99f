// Any element type on any GPU. A worker is one group. It brings A and B into local memory in slabs of DEPTH
// steps along k, and while it multiplies one slab the next is on its way into registers. The host sets:
//   GROUP           work-items in a group, no fewer than 32 or the tile's rows or columns
//   DOWN, ACROSS    the work-items that hold sums, both even. Their rows and columns are interleaved, so that
//                   neighbours read different banks of local memory and update one cache line of C
//   DEPTH           steps along k in a slab
//   MATRIX_CORES    1 for AMD's instruction that multiplies 16 x 4 by 4 x 16 doubles
// A chunk has at most 32 entries.

#define DIVIDE_UP(value, divisor) (((value) + (divisor)-1) / (divisor))
#define PATCH_ROWS DIVIDE_UP(TILE_ROWS, DOWN)

#if !MATRIX_CORES
#define PATCH_COLUMNS DIVIDE_UP(TILE_COLUMNS, ACROSS)
#elif ON_CDNA && GROUP == 64 && DOWN == 16 && ACROSS == 4 && DEPTH % 4 == 0
#define PATCH_COLUMNS (DIVIDE_UP(TILE_COLUMNS, 16) * 4)
#else
#error "the matrix cores need AMD's compiler, and a group that is one wavefront"
#endif

// A slab that spans its block is one piece of memory, which all work-items load. Otherwise each keeps to one
// row of A and one column of B, and some may be left over.
#ifdef M
#define A_IS_WHOLE (TILE_ROWS == M)
#define B_IS_WHOLE (TILE_COLUMNS == N && B_TRANSPOSED)
#else
#define A_IS_WHOLE 0
#define B_IS_WHOLE 0
#endif
#define LOADERS(side, whole) ((whole) ? GROUP : GROUP / (side) * (side))
#define A_LOADS DIVIDE_UP(DEPTH* TILE_ROWS, LOADERS(TILE_ROWS, A_IS_WHOLE))
#define B_LOADS DIVIDE_UP(DEPTH* TILE_COLUMNS, LOADERS(TILE_COLUMNS, B_IS_WHOLE))
#define MAX_LOADS (A_LOADS > B_LOADS ? A_LOADS : B_LOADS)

typedef struct {
  element a[DEPTH * TILE_ROWS];
  element b[DEPTH * TILE_COLUMNS];
} Slabs;

// A work-item's part of the next slabs.
typedef struct {
  element a[MAX_LOADS];
  element b[MAX_LOADS];
} Share;

// A slab is `side` wide, and the block has `extent` of that and `steps` along k. The rest is 0 in both
// operands, so that padding cannot turn an infinity into NaN. The strides are along k and along the side.
INLINE void load_share(element* share, global const real* restrict slab, int2 strides, int side, bool whole,
                       int extent, int steps) {
  const uint item = get_local_id(0), loaders = LOADERS(side, whole);
  const int left = whole || (item < loaders && (int)(item % side) < extent) ? steps * side - (int)item : 0;
  const uint first = whole ? item : item / side * strides.x + item % side * strides.y;
  const uint stride = whole ? GROUP : GROUP / side * (uint)strides.x;
  slab += (1L + COMPLEX) * first;
#pragma unroll
  for (uint i = 0; i < MAX_LOADS; ++i) {
    if (i * loaders < DEPTH * side) share[i] = (int)(i * loaders) < left ? load_element(slab, i * stride) : 0;
  }
}

INLINE int slab_steps(Task task, int2 corner, int start) {
  return has_tile(task, corner) ? clamp(task.k - start, 0, DEPTH) : 0;
}

INLINE void load_shares(Share* share, global const real* restrict a, global const real* restrict b, Task task,
                        int4 shape, int2 corner, int start, int steps) {
  const long width = 1 + COMPLEX;
  const int2 strides = b_strides(task, shape);
  a += width * ((long)task.a + (corner.x + start * task.m));
  b += width * ((long)task.b + ((uint)corner.y * strides.y + start * strides.x));
  load_share(share->a, a, (int2)(task.m, 1), TILE_ROWS, A_IS_WHOLE, task.m - corner.x, steps);
  load_share(share->b, b, strides, TILE_COLUMNS, B_IS_WHOLE, task.n - corner.y, steps);
}

INLINE void store_share(local element* slab, const element* share, int side, bool whole) {
  const uint item = get_local_id(0), loaders = LOADERS(side, whole);
  if (loaders < GROUP && item >= loaders) return;
#pragma unroll
  for (uint i = 0; i < MAX_LOADS; ++i) {
    if (i * loaders >= DEPTH * side) continue;
    if ((i + 1) * loaders <= DEPTH * side || item + i * loaders < DEPTH * side)
      slab[item + i * loaders] = share[i];
  }
}

// Past the tile's edge the last row or column is read again, into sums that are never stored.
INLINE int place_in_slab(int first, int number, int interleave, int side) {
  return (number + 1) * interleave <= side ? first + number * interleave
                                           : min(first + number * interleave, side - 1);
}

// A work-item's first row and column in the tile. The matrix cores dictate theirs. Otherwise four neighbours
// form a square, so that each shares its rows with one and its columns with another: NVIDIA's local memory
// then serves twice as many.
INLINE int2 first_place(uint item) {
  if (MATRIX_CORES) return (int2)(item % DOWN, item / DOWN);
  return (int2)(item / 4 % (DOWN / 2) * 2 + item % 2, item / 4 / (DOWN / 2) * 2 + item / 2 % 2);
}

#if MATRIX_CORES

// In D = X * Y + D, lane 16 * l + i holds X(i, l) and Y(l, i), and its r-th sum is D(4 * r + l, i). With B's
// transpose for X and A's for Y, those sums lie in C just where a patch of interleaved rows and columns does.
INLINE void multiply_slabs(element sum[PATCH_ROWS][PATCH_COLUMNS], local Slabs* slabs, int steps) {
  const uint lane = get_local_id(0);
#pragma unroll
  for (int start = 0; start < DEPTH; start += 4) {
    if (start >= steps) break;
    const int l = start + lane / 16;
#pragma unroll
    for (int j = 0; j < PATCH_COLUMNS; j += 4) {
      const double x = slabs->b[l * TILE_COLUMNS + place_in_slab(lane % 16, j / 4, 16, TILE_COLUMNS)];
#pragma unroll
      for (int i = 0; i < PATCH_ROWS; ++i) {
        const double y = slabs->a[l * TILE_ROWS + place_in_slab(lane % 16, i, 16, TILE_ROWS)];
        double4 d = (double4)(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
        d = __builtin_amdgcn_mfma_f64_16x16x4f64(x, y, d, 0, 0, 0);
        sum[i][j] = d.x, sum[i][j + 1] = d.y, sum[i][j + 2] = d.z, sum[i][j + 3] = d.w;
      }
    }
  }
}

#else

INLINE void multiply_slabs(element sum[PATCH_ROWS][PATCH_COLUMNS], local Slabs* slabs, int steps) {
  const uint item = get_local_id(0);
  if (DOWN * ACROSS < GROUP && item >= DOWN * ACROSS) return;
  const int2 first = first_place(item);
#pragma unroll
  for (int l = 0; l < DEPTH; ++l) {
#ifndef M
    if (l % 2 == 0 && l >= steps) break;
#endif
    element left[PATCH_ROWS];
#pragma unroll
    for (int i = 0; i < PATCH_ROWS; ++i) {
      left[i] = slabs->a[l * TILE_ROWS + place_in_slab(first.x, i, DOWN, TILE_ROWS)];
    }
#pragma unroll
    for (int j = 0; j < PATCH_COLUMNS; ++j) {
      const element right = slabs->b[l * TILE_COLUMNS + place_in_slab(first.y, j, ACROSS, TILE_COLUMNS)];
#pragma unroll
      for (int i = 0; i < PATCH_ROWS; ++i) sum[i][j] = multiply_add(left[i], right, sum[i][j]);
    }
  }
}

#endif

INLINE void store_sums(element sum[PATCH_ROWS][PATCH_COLUMNS], global real* c, Task task, int2 corner,
                       real alpha) {
  const int2 first = first_place(get_local_id(0));
  const int row = first.x, column = first.y;
  const int rows = min(task.m - corner.x, TILE_ROWS) - row;
  const int columns = column < ACROSS ? min(task.n - corner.y, TILE_COLUMNS) - column : 0;
  c += (1L + COMPLEX) * ((long)task.c + (corner.x + row + (uint)(corner.y + column) * task.m));
#pragma unroll
  for (int j = 0; j < PATCH_COLUMNS; ++j) {
#pragma unroll
    for (int i = 0; i < PATCH_ROWS; ++i) {
      if (i * DOWN < rows && j * ACROSS < columns)
        add_element(c, i * DOWN + j * ACROSS * task.m, alpha * sum[i][j]);
      sum[i][j] = 0;
    }
  }
}

INLINE Task listed_task(local const Task* tasks, int entry) {
  Task task = tasks[entry];
#ifdef M
  task.m = M, task.n = N, task.k = K;
#endif
  return task;
}

// With all of a wavefront's registers to itself, the compiler keeps the sums in the second half, and copies
// them to and fro for each slab.
#if MATRIX_CORES && defined(__AMDGCN__)
__attribute__((amdgpu_waves_per_eu(2)))
#endif
// Intel's compiler may choose sub-groups of 32, whose work-items have half the registers.
#if VENDOR_CODE && defined(cl_intel_required_subgroup_size)
__attribute__((intel_reqd_sub_group_size(16)))
#endif
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
multiply_portable(global const int* restrict stack, global const real* restrict a,
                  global const real* restrict b, global real* c, ulong4 origin, int4 shape, int4 split,
                  real alpha) {
  local Task tasks[32];
  local Slabs slabs;
  stack += origin.x, a += origin.y, b += origin.z, c += origin.w;
  const int item = get_local_id(0);
  const int first = first_entry(get_group_id(0), split), size = min(split.y, split.x - first);
  if (item < size) tasks[item] = read_task(stack, first + item, shape);
  barrier(CLK_LOCAL_MEM_FENCE);

  Grid grid = lay_grid(get_group_id(0), split);
  element sum[PATCH_ROWS][PATCH_COLUMNS] = {{0}};
  int tallest = 0, widest = 0;
  do {
    Task next = listed_task(tasks, 0);
    int entry = 0, start = 0, next_steps = slab_steps(next, grid.corner, 0);
    Share share;
    load_shares(&share, a, b, next, shape, grid.corner, 0, next_steps);
#pragma unroll 1
    do {
      barrier(CLK_LOCAL_MEM_FENCE);
      store_share(slabs.a, share.a, TILE_ROWS, A_IS_WHOLE);
      store_share(slabs.b, share.b, TILE_COLUMNS, B_IS_WHOLE);
      barrier(CLK_LOCAL_MEM_FENCE);

      const Task task = next;
      const int steps = next_steps;
      tallest = max(tallest, task.m), widest = max(widest, task.n);
      const bool ends_entry = steps < DEPTH || start + DEPTH >= task.k;
      start = ends_entry ? 0 : start + DEPTH;
      entry += ends_entry;
      next = listed_task(tasks, min(entry, size - 1));
      next_steps = entry < size ? slab_steps(next, grid.corner, start) : 0;
      load_shares(&share, a, b, next, shape, grid.corner, start, next_steps);

      multiply_slabs(sum, &slabs, steps);
      if (entry == size || !same_block(task, next)) store_sums(sum, c, task, grid.corner, alpha);
    } while (entry < size);
  } while (move_grid(&grid, tallest, widest));
}
