// The steps that serve tasks of every class. One work-item adds all that a result gets, so the order is
// fixed.

// One side of a task's part of a block: the functions that are adjacent in memory, or those that are not.
typedef struct {
  int first_function, functions;
  int shares, stride;     // In sphi.
  int cartesians, pitch;  // In the task's integrals.
} Side;

typedef struct {
  Side fast, slow;
  int width;  // Of the block.
  int integrals;
} Contraction;

INLINE Side side_of(global const Primitive* primitive, int pitch) {
  const int first = monomials(primitive->min_l - 1);
  return (Side){primitive->first_function,
                primitive->functions,
                primitive->sphi + first,
                primitive->sphi_stride,
                monomials(primitive->max_l) - first,
                pitch};
}

INLINE Contraction contraction_of(global const Task* task, global const Primitive* primitives) {
  const Side a = side_of(primitives + task->a, 1), b = side_of(primitives + task->b, a.cartesians);
  if (task->a_is_fastest) return (Contraction){a, b, primitives[task->a].atom_functions, task->integrals};
  return (Contraction){b, a, primitives[task->b].atom_functions, task->integrals};
}

// From the density matrix to each task's matrix over Cartesian functions. kDensityLanes share a task.
kernel void grid_densities(global const Task* tasks, int first, int count, global const Primitive* primitives,
                           global const double* sphi, global const double* pab, ulong pab_start,
                           global double* densities) {
  if (get_global_id(0) / kDensityLanes >= count) return;
  global const Task* task = tasks + first + get_global_id(0) / kDensityLanes;
  const Contraction c = contraction_of(task, primitives);
  pab += pab_start + task->block + c.slow.first_function * c.width + c.fast.first_function;
  for (int pair = get_global_id(0) % kDensityLanes; pair < c.fast.cartesians * c.slow.cartesians;
       pair += kDensityLanes) {
    const int y = pair / c.fast.cartesians, x = pair - y * c.fast.cartesians;
    double sum = 0;
    for (int j = 0; j < c.slow.functions; ++j) {
      const double share = sphi[c.slow.shares + j * c.slow.stride + y];
      if (share == 0) continue;
      double row = 0;
      for (int i = 0; i < c.fast.functions; ++i)
        row += sphi[c.fast.shares + i * c.fast.stride + x] * pab[j * c.width + i];
      sum += share * row;
    }
    densities[c.integrals + y * c.slow.pitch + x * c.fast.pitch] = task->weight * sum;
  }
}

INLINE double contract(local const Contraction* c, int2 place, global const double* sphi,
                       global const double* integrals) {
  const uint i = place.x - c->fast.first_function, j = place.y - c->slow.first_function;
  if (i >= (uint)c->fast.functions || j >= (uint)c->slow.functions) return 0;
  global const double *fast = sphi + c->fast.shares + i * c->fast.stride,
                      *slow = sphi + c->slow.shares + j * c->slow.stride;
  double sum = 0;
  for (int y = 0; y < c->slow.cartesians; ++y) {
    if (slow[y] == 0) continue;
    double row = 0;
    for (int x = 0; x < c->fast.cartesians; ++x)
      row += fast[x] * integrals[c->integrals + y * c->slow.pitch + x * c->fast.pitch];
    sum += slow[y] * row;
  }
  return sum;
}

kernel __attribute__((reqd_work_group_size(kLanes, 1, 1))) void grid_blocks(
    global const Task* tasks, global const BlockRange* blocks, int first_range,
    global const Primitive* primitives, global const double* sphi, global const double* integrals,
    global double* hab, ulong hab_start) {
  local Contraction contractions[kLanes];
  const BlockRange block = blocks[first_range + get_group_id(0)];
  const int lane = get_local_id(0), element = block.first_element + lane;
  int width = 0;
  int2 place = (int2)(0, -1);
  double sum = 0;
  for (int first = block.begin; first < block.end; first += kLanes) {
    if (first + lane < block.end) contractions[lane] = contraction_of(tasks + first + lane, primitives);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < min(block.end - first, (int)kLanes); ++i) {
      // Blocks that coincide may differ in shape.
      if (contractions[i].width > 0 && contractions[i].width != width) {
        width = contractions[i].width;
        place = (int2)(element % width, element / width);
      }
      sum += contract(contractions + i, place, sphi, integrals);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (element < block.size) hab[hab_start + tasks[block.begin].block + element] += sum;
}

// A work-item for each result of each run of tasks on one pair of atoms.
kernel void grid_pair_sums(global const int* run_starts, int runs, global const double* task_results,
                           global double* run_results) {
  const int run = get_global_id(0) / kPairResults, result = get_global_id(0) % kPairResults;
  if (run >= runs) return;
  double sum = 0;
  for (ulong task = run_starts[run]; task < run_starts[run + 1]; ++task) {
    sum += task_results[task * kPairResults + result];
  }
  run_results[get_global_id(0)] = sum;
}

// A work-item for each point of each tile. `tiles` has each one's first share.
kernel void grid_sum_tiles(global const int* tiles, global const TileShare* shares,
                           global const Level* levels, global const double* partial_sums,
                           global double* grids) {
  const ulong first = tiles[get_global_id(0) / kTilePoints];
  global const TileShare* share = shares + first;
  global const Level* level = levels + share->level;
  const int point = get_global_id(0) % kTilePoints;
  const int3 at =
      vload3(0, share->origin) + (int3)(point % kTileEdge, point / kTileEdge % kTileEdge, point / kLanes);
  if (any(at >= min(vload3(0, level->points), vload3(0, level->period)))) return;
  double sum = 0;
  for (int i = 0; i < share->count; ++i) sum += partial_sums[(first + i) * kTilePoints + point];
  grids[level->start + ((ulong)at.z * level->points[1] + at.y) * level->points[0] + at.x] += sum;
}
