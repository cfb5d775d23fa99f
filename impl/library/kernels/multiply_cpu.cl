// Reals on a CPU's vector units. A worker is one work-item in a group of its own. Its tile of C is too
// large for the registers, so it lives in the first-level cache and is swept in patches. The host sets:
//   LANES                           reals in a vector: 2, 4, 8 or 16
//   PATCH_VECTORS, PATCH_COLUMNS    the patch that stays in registers along k; they divide the tile

#define JOIN_NOW(left, right) left##right
#define JOIN(left, right) JOIN_NOW(left, right)
#if REAL_BYTES == 8
typedef JOIN(double, LANES) vector;
#else
typedef JOIN(float, LANES) vector;
#endif
#define load_vector JOIN(vload, LANES)
#define store_vector JOIN(vstore, LANES)

#define TILE_VECTORS (TILE_ROWS / LANES)
#define LINE (64 / REAL_BYTES)
// Reals of one block. The processor follows a longer stream by itself.
#define MAX_PREFETCH 4096

// The last vector of a column, and the last patch of a row, overlap the one before, where reading on would
// pass the block's end.
INLINE int vector_start(int row, int m) { return max(min(row, m - LANES), 0); }
INLINE int patch_start(int column, int n) { return max(min(column, n - PATCH_COLUMNS), 0); }

INLINE vector load_rows(global const real* column, int start, int m) {
  if (m >= LANES) return load_vector(0, column + start);
  real rows[LANES];
#pragma unroll
  for (int i = 0; i < LANES; ++i) rows[i] = column[min(i, m - 1)];
  return load_vector(0, rows);
}

// Blocks lie far apart, so the processor cannot guess the next. OpenCL's own prefetch() does nothing on PoCL.
INLINE void prefetch_reals(global const real* block, int from, int to) {
#if ON_CPU
  for (int i = from; i < to; i += LINE) __builtin_prefetch((const void*)(size_t)(block + i));
#else
  if (from < to) prefetch(block + from, to - from);
#endif
}

INLINE void multiply_patch(vector* sums, global const real* a, global const real* b, Task task, int2 strides,
                           int row, int column) {
  vector sum[PATCH_COLUMNS][PATCH_VECTORS];
#pragma unroll
  for (int j = 0; j < PATCH_COLUMNS; ++j) {
#pragma unroll
    for (int i = 0; i < PATCH_VECTORS; ++i) sum[j][i] = sums[j * TILE_VECTORS + i];
  }
  b += patch_start(column, task.n) * strides.y;
  for (long l = 0; l < task.k; ++l, b += strides.x) {
    vector left[PATCH_VECTORS];
#pragma unroll
    for (int i = 0; i < PATCH_VECTORS; ++i) {
      left[i] = load_rows(a + l * task.m, vector_start(row + i * LANES, task.m), task.m);
    }
#pragma unroll
    for (int j = 0; j < PATCH_COLUMNS; ++j) {
      const real right = b[min(j, task.n - 1) * strides.y];
#pragma unroll
      for (int i = 0; i < PATCH_VECTORS; ++i) sum[j][i] += left[i] * right;
    }
  }
#pragma unroll
  for (int j = 0; j < PATCH_COLUMNS; ++j) {
#pragma unroll
    for (int i = 0; i < PATCH_VECTORS; ++i) sums[j * TILE_VECTORS + i] = sum[j][i];
  }
}

// Asks for a slice of a later entry's blocks before each patch: all at once would stall on the requests.
INLINE void multiply_tile(vector* sums, global const real* a, global const real* b, Task task, Task later,
                          int4 shape, int2 corner) {
  const int rows = min(task.m - corner.x, TILE_ROWS), columns = min(task.n - corner.y, TILE_COLUMNS);
  const int patches = divide_up(rows, PATCH_VECTORS * LANES) * divide_up(columns, PATCH_COLUMNS);
  const int a_size = min(later.m * later.k, MAX_PREFETCH), b_size = min(later.n * later.k, MAX_PREFETCH);
  const int slice = divide_up(divide_up(max(a_size, b_size), LINE), patches) * LINE;
  int asked = 0;
  for (int row = 0; row < rows; row += PATCH_VECTORS * LANES) {
    for (int column = 0; column < columns; column += PATCH_COLUMNS, asked += slice) {
      prefetch_reals(a + later.a, asked, min(asked + slice, a_size));
      prefetch_reals(b + later.b, asked, min(asked + slice, b_size));
      multiply_patch(sums + column * TILE_VECTORS + row / LANES, a + task.a, b + task.b, task,
                     b_strides(task, shape), corner.x + row, corner.y + column);
    }
  }
  // Blocks start anywhere in a cache line, so their ends may reach into one more.
  prefetch_reals(a + later.a, max(a_size - 1, 0), a_size);
  prefetch_reals(b + later.b, max(b_size - 1, 0), b_size);
}

INLINE void store_tile(vector* sums, global real* c, Task task, int2 corner, real alpha) {
  const int rows = min(task.m - corner.x, TILE_ROWS), columns = min(task.n - corner.y, TILE_COLUMNS);
  for (int j = 0; j < columns; ++j) {
    const int patch = j / PATCH_COLUMNS * PATCH_COLUMNS;
    const int held_in = patch + corner.y + j - patch_start(corner.y + patch, task.n);
    for (int i = 0; i < divide_up(rows, LANES); ++i) {
      const int row = corner.x + i * LANES, start = vector_start(row, task.m);
      real values[LANES];
      store_vector(alpha * sums[held_in * TILE_VECTORS + i], 0, values);
      for (int r = row; r < min(row + LANES, task.m); ++r) {
        add_real(c + task.c + r + (corner.y + j) * task.m, values[r - start]);
      }
    }
  }
  // Patches reach past the block's edge, and those sums must not be left for a larger block to find.
  for (int i = 0; i < divide_up(columns, PATCH_COLUMNS) * PATCH_COLUMNS * TILE_VECTORS; ++i) sums[i] = 0;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void multiply_cpu(global const int* restrict stack,
                                                                        global const real* restrict a,
                                                                        global const real* restrict b,
                                                                        global real* c, ulong4 origin,
                                                                        int4 shape, int4 split, real alpha) {
  stack += origin.x, a += origin.y, b += origin.z, c += origin.w;
  const uint worker = get_global_id(0), parts = split.z;
  const int first = worker / parts * split.y, end = min(first + split.y, split.x);
  vector sums[TILE_COLUMNS * TILE_VECTORS];
  for (int i = 0; i < TILE_COLUMNS * TILE_VECTORS; ++i) sums[i] = 0;
  int tiles = INT_MAX;
  for (int number = worker % parts; number < tiles; number += parts) {
    tiles = 0;
    for (int index = first; index < end; ++index) {
      const Task task = read_task(stack, index, shape);
      const int down = divide_up(task.m, TILE_ROWS), across = divide_up(task.n, TILE_COLUMNS);
      tiles = max(tiles, down * across);
      if (number >= down * across) continue;
      const int2 corner =
          down * across == 1 ? 0 : (int2)(number % down * TILE_ROWS, number / down * TILE_COLUMNS);
      // Far enough ahead to cover the memory's latency, which takes several entries if they are small.
      const int lead = task.m * task.n * task.k < 1000 ? 6 : 1;
      const int ahead = min(index + lead, end - 1);
      const Task later = read_task(stack, ahead, shape);
      // Atomic updates wait for each cache miss in turn.
      if (ahead + 1 == end || later.c != read_task(stack, ahead + 1, shape).c) {
        prefetch_reals(c + later.c, 0, min(later.m * later.n, MAX_PREFETCH));
      }
      multiply_tile(sums, a, b, task, later, shape, corner);
      if (index + 1 == end || !same_block(task, read_task(stack, index + 1, shape))) {
        store_tile(sums, c, task, corner, alpha);
      }
    }
  }
}
