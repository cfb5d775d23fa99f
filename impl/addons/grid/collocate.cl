// From polynomials to grids. A group owns a tile and adds a share of its images to it in a fixed order, with
// no atomics. The group makes COLUMNS teams, each of which covers the tile and takes its own images.

enum {
  kTeamLanes = kLanes / COLUMNS,
  kTestsPerLane = 16,
  kTestsAtOnce = 4,
  kVisits = kLanes / 3 / COLUMNS * COLUMNS  // Prepared at once, by a work-item for each axis.
};

#define FOR_EACH_POINT(n, t) \
  _Pragma("unroll") for (int n = 0; n < COLUMNS; ++n) _Pragma("unroll") for (int t = 0; t < kTileEdge; ++t)

// It errs towards yes.
INLINE bool reaches_tile(Image image, int3 tile, const float step[3][3], float3 points_per_radius,
                         float tile_radius) {
  const int3 first = tile - (int3)(image.corner[0], image.corner[1], image.corner[2]);
  const float3 gap = convert_float3(max(max(first - 1, -first - (kTileEdge - 1)), 0));
  const float radius = image.radius * 1.0001f;
  if (ROUNDED) {
    const float3 r = gap * (float3)(step[0][0], step[1][1], step[2][2]);
    return dot(r, r) <= radius * radius;
  }
  const float3 middle = convert_float3(first + (kTileEdge / 2 - 1));
  float square = 0;
  for (int i = 0; i < 3; ++i) {
    const float r = middle.x * step[0][i] + middle.y * step[1][i] + middle.z * step[2][i];
    square += r * r;
  }
  return all(gap <= radius * points_per_radius) & (square <= (radius + tile_radius) * (radius + tile_radius));
}

// Lists those of the next images that reach the tile, and returns their number.
INLINE int find_hits(local short* hits, local uint* counts, global const Image* images, int count,
                     int3 origin, global const Level* level) {
  const int lane = get_local_id(0);
  float step[3][3];
  for (int i = 0; i < 9; ++i) step[i / 3][i % 3] = level->step[i / 3][i % 3];
  const float3 points_per_radius = convert_float3(vload3(0, level->points_per_radius));
  const float tile_radius = level->tile_radius;
  uint found = 0;
  // A few at a time, with no branch between their loads.
  for (int first = 0; first < kTestsPerLane && first * kLanes < count; first += kTestsAtOnce) {
#pragma unroll
    for (int i = 0; i < kTestsAtOnce; ++i) {
      const int index = (first + i) * kLanes + lane;
      const bool reaches = reaches_tile(images[min(index, count - 1)], origin % kRegionEdge, step,
                                        points_per_radius, tile_radius);
      found |= (uint)(reaches & (index < count)) << (first + i);
    }
  }
  ((local uchar*)counts)[lane] = popcount(found);
  barrier(CLK_LOCAL_MEM_FENCE);

  // A product with 0x01010101 has the sum of four small bytes in its highest.
  int total = 0, slot = 0;
#pragma unroll
  for (int word = 0; word < kLanes / 4; ++word) {
    if (word == lane / 4) slot = total;
    total += counts[word] * 0x01010101u >> 24;
  }
  for (int other = lane / 4 * 4; other < lane; ++other) slot += ((local uchar*)counts)[other];
  for (; found != 0; found &= found - 1) hits[slot++] = (31 - clz(found & -found)) * kLanes + lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

// `starts` has the first image of each region for this kind of task. All launches but the first add to the
// sums.
kernel __attribute__((reqd_work_group_size(kLanes, 1, 1))) void grid_collocate(
    global const TileShare* shares, global const int* starts, int first_start, global const Image* images,
    global const Task* tasks, global const Level* levels, global const short* spheres,
    global const double* polynomials, int added, int is_first, global double* partial_sums) {
  local uint counts[kLanes / 4];  // A byte for each work-item.
  local short hits[kLanes * kTestsPerLane];
  local Visit visits[kVisits];
  local double second_team[COLUMNS > 1 ? kTilePoints : 1];

  const int lane = get_local_id(0), team = lane / kTeamLanes;
  const int2 place = (int2)(lane % kTileEdge, lane % kTeamLanes / kTileEdge * COLUMNS);
  global const TileShare* share = shares + get_group_id(0);
  global const Level* level = levels + share->level;
  const int3 origin = vload3(0, share->origin);
  starts += first_start + share->region;
  const long listed = starts[1] - starts[0];
  const int begin = starts[0] + listed * share->index / share->count,
            end = starts[0] + listed * (share->index + 1) / share->count;
  if (begin == end && !is_first) return;

  const double3 step = (double3)(level->step[0][0], level->step[1][1], level->step[2][2]);
  const int first_point = place.y * kTileEdge + place.x;
  partial_sums += get_group_id(0) * kTilePoints + first_point;
  double sums[COLUMNS][kTileEdge];
  FOR_EACH_POINT(n, t) sums[n][t] = is_first || team > 0 ? 0 : partial_sums[t * kLanes + n * kTileEdge];

  for (int next = begin; next < end; next += kLanes * kTestsPerLane) {
    const int total = find_hits(hits, counts, images + next, end - next, origin, level);
    for (int done = 0; done < total; done += kVisits) {
      const int count = min(total - done, (int)kVisits);
      if (lane < 3 * count) {
        global const Image* image = images + next + hits[done + lane / 3];
        global const Task* task = tasks + image->task;
        local Visit* visit = visits + lane / 3;
        const int axis = lane % 3;
        if (axis == 0) visit->polynomial = task->polynomial[added];
        prepare_visit(visit, axis, share->origin[axis] % kRegionEdge - image->corner[axis], task, level,
                      spheres);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
#if ROUNDED
#pragma unroll 2
#endif
      for (int v = team; v < count; v += COLUMNS)
        add_visit(sums, visits + v, place, origin, step, level, spheres, polynomials);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }

  if (team > 0) {
    FOR_EACH_POINT(n, t) second_team[first_point + t * kLanes + n * kTileEdge] = sums[n][t];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (team > 0) return;
  FOR_EACH_POINT(n, t) {
    const int point = t * kLanes + n * kTileEdge;
    partial_sums[point] = sums[n][t] + (COLUMNS > 1 ? second_team[first_point + point] : 0);
  }
}
