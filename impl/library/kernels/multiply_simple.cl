// Plain OpenCL C 1.2 for any device and element type, and the measure of the other kernels. A worker is one
// work-item. Its rows and columns are interleaved with its neighbours', so that their loads coalesce and
// share cache lines. There is no local memory and no barrier, so nothing depends on the size of a group or on
// how its items keep step.

// A tile's first row and column, and the steps to its next ones.
typedef struct {
  int row, column, row_step, column_step;
} Tile;

INLINE void multiply_tile(element sum[TILE_ROWS][TILE_COLUMNS], global const real* a, global const real* b,
                          Task task, int2 strides, Tile tile) {
#pragma unroll 4
  for (int l = 0; l < task.k; ++l) {
    // Past the block's edge the last row or column is read again, into sums that are never stored.
    element left[TILE_ROWS];
#pragma unroll
    for (int i = 0; i < TILE_ROWS; ++i) {
      left[i] = load_element(a, min(tile.row + i * tile.row_step, task.m - 1) + l * task.m);
    }
#pragma unroll
    for (int j = 0; j < TILE_COLUMNS; ++j) {
      const int column = min(tile.column + j * tile.column_step, task.n - 1);
      const element right = load_element(b, l * strides.x + column * strides.y);
#pragma unroll
      for (int i = 0; i < TILE_ROWS; ++i) sum[i][j] = multiply_add(left[i], right, sum[i][j]);
    }
  }
}

INLINE void store_tile(element sum[TILE_ROWS][TILE_COLUMNS], global real* c, Task task, Tile tile,
                       real alpha) {
#pragma unroll
  for (int j = 0; j < TILE_COLUMNS; ++j) {
#pragma unroll
    for (int i = 0; i < TILE_ROWS; ++i) {
      const int row = tile.row + i * tile.row_step, column = tile.column + j * tile.column_step;
      if (row < task.m && column < task.n) add_element(c, row + column * task.m, alpha * sum[i][j]);
      sum[i][j] = 0;
    }
  }
}

kernel void multiply_simple(global const int* restrict stack, global const real* restrict a,
                            global const real* restrict b, global real* c, ulong4 origin, int4 shape,
                            int4 split, real alpha) {
  stack += origin.x, a += origin.y, b += origin.z, c += origin.w;
  const long width = 1 + COMPLEX;
  const uint worker = get_global_id(0), parts = split.z;
  const int first = worker / parts * split.y, end = min(first + split.y, split.x);
  int tiles = INT_MAX;
  for (int number = worker % parts; number < tiles; number += parts) {
    element sum[TILE_ROWS][TILE_COLUMNS] = {{0}};
    tiles = 0;
    for (int index = first; index < end; ++index) {
      Task task = read_task(stack, index, shape);
      const int down = divide_up(task.m, TILE_ROWS), across = divide_up(task.n, TILE_COLUMNS);
      tiles = max(tiles, down * across);
      // A worker without a tile here goes through the motions, beyond the last column: on a GPU, one that
      // skipped ahead would not fall back into step with its neighbours.
      const bool has_tile = number < down * across;
      if (!has_tile) task.k = 0;
      const Tile tile = {number % max(down, 1), has_tile ? number / down : task.n, down, across};
      multiply_tile(sum, a + width * task.a, b + width * task.b, task, b_strides(task, shape), tile);
      if (index + 1 == end || !same_block(task, read_task(stack, index + 1, shape))) {
        store_tile(sum, c + width * task.c, task, tile, alpha);
      }
    }
  }
}
