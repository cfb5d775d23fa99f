// Puts the tasks of a batch that share a block of C next to each other: a counting sort on a key of the
// block. The order decides only how fast they are multiplied, so blocks may share a key. The host defines
// KEYS, and GROUP, the size of a work-group.
//
// `scratch` holds two tables of KEYS counts, the grouped tasks, and the rank of each task within its key.
//   sizes    the number of tasks, the elements of C that one key covers, and the table of this batch

#define SHARE (KEYS / GROUP)

static uint key_of(int offset_c, int4 sizes) { return (uint)offset_c / (uint)sizes.y % KEYS; }
static global int* grouped_tasks(global int* scratch) { return scratch + 2 * KEYS; }
static global int* ranks(global int* scratch, int4 sizes) { return grouped_tasks(scratch) + 6L * sizes.x; }

kernel void count_tasks(global const int* tasks, ulong origin, global int* scratch, int4 sizes) {
  const long task = get_global_id(0);
  if (task >= sizes.x) return;
  const uint key = key_of(tasks[origin + 6 * task + 5], sizes);
  ranks(scratch, sizes)[task] = atomic_inc(scratch + sizes.z * KEYS + key);
}

// Each group sums the whole table for itself, which is quicker than another launch. The other table is
// cleared for the next batch.
kernel void place_tasks(global const int* tasks, ulong origin, global int* scratch, int4 sizes) {
  local int starts[SHARE][GROUP], totals[2][GROUP];
  const int item = get_local_id(0);
  const long task = min((long)get_global_id(0), sizes.x - 1L);
  const int2 shape = vload2(3 * task, tasks + origin), middle = vload2(3 * task + 1, tasks + origin),
             last = vload2(3 * task + 2, tasks + origin);
  const int rank = ranks(scratch, sizes)[task];
  for (size_t key = get_global_id(0); key < KEYS; key += get_global_size(0))
    scratch[(1 - sizes.z) * KEYS + key] = 0;

  int own = 0;
#pragma unroll
  for (int i = 0; i < SHARE; ++i) {
    starts[i][item] = own;
    own += scratch[sizes.z * KEYS + i * GROUP + item];
  }
  int total = own, side = 0;
#pragma unroll
  for (int reach = 1; reach < GROUP; reach *= 2, side = 1 - side) {
    totals[side][item] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item >= reach) total += totals[side][item - reach];
  }
  totals[side][item] = total - own;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (task != get_global_id(0)) return;
  const uint key = key_of(last.y, sizes);
  const long place = totals[side][key % GROUP] + starts[key / GROUP][key % GROUP] + rank;
  global int2* target = (global int2*)grouped_tasks(scratch) + 3 * place;
  target[0] = shape, target[1] = middle, target[2] = last;
}
