// From polynomials to grids. A group owns a tile and adds a range of images to it in a fixed order, with no
// atomics. ROUNDED_SPHERES and TRUE_SPHERES say which kinds of task there are, and HIGH_DEGREES whether any
// is past kUnrolledDegree. Code for kinds that are absent would cost registers.

enum {
  kTestsPerLane = 16,
  kVisits = kLanes / 3  // Prepared at once, by a work-item for each axis.
};

// An image that reaches the tile.
typedef struct {
  double gaussian[3][kTileEdge];  // A rounded sphere's factors.
  double start[3];                // The tile's first point, from the centre.
  double curvature;
  int first[3];  // The tile's first point, from the corner.
  int task;
  int polynomial, degree;
  int sphere;
  short reach[2];
} Visit;

INLINE bool is_rounded(bool flag) { return ROUNDED_SPHERES && (!TRUE_SPHERES || flag); }

// It errs towards yes.
INLINE bool reaches_tile(Image image, int3 tile, const float step[3][3], float3 points_per_radius,
                         float tile_radius) {
  const int3 first = tile - (int3)(image.corner[0], image.corner[1], image.corner[2]);
  const float3 gap = convert_float3(max(max(first - 1, -first - (kTileEdge - 1)), 0));
  const float radius = image.radius * 1.0001f;
  if (is_rounded(image.rounded)) {
    const float3 r = gap * (float3)(step[0][0], step[1][1], step[2][2]);
    return dot(r, r) <= radius * radius;
  }
  const float3 middle = convert_float3(first + (kTileEdge / 2 - 1));
  float square = 0;
  for (int i = 0; i < 3; ++i) {
    const float r = middle.x * step[0][i] + middle.y * step[1][i] + middle.z * step[2][i];
    square += r * r;
  }
  return all(gap <= radius * points_per_radius) && square <= (radius + tile_radius) * (radius + tile_radius);
}

INLINE void prepare_visit(local Visit* visit, int axis, int first, int index, global const Task* task,
                          global const Level* level, global const short* spheres, int added) {
  visit->first[axis] = first;
  if (axis == 2) {
    visit->task = index;
    visit->polynomial = task->polynomial[added];
    visit->degree = task->degree + added;
    visit->sphere = task->sphere;
  }
  if (!is_rounded(task->sphere != kNoSphere)) {
    visit->start[axis] = first - task->offset[axis];
    if (axis == 2) visit->curvature = exp(-2 * task->exponent * column_from(level, 0, 0, 0).a);
    return;
  }
  const double step = level->step[axis][axis], start = first * step - task->offset[axis];
  const Line line = {start * start, 2 * start * step, step * step};
  double values[kTileEdge];
  gaussian_line(values, task->exponent, line, exp(-2 * task->exponent * line.a));
  for (int t = 0; t < kTileEdge; ++t) visit->gaussian[axis][t] = values[t];
  visit->start[axis] = start;
  if (axis < 2) visit->reach[axis] = spheres[task->sphere + axis];
}

// The bits from `low` to `high`, as far as a column has them.
INLINE uint column_bits(int low, int high) {
  return (0xFFu << clamp(low, 0, (int)kTileEdge)) & (0xFFu >> clamp(kTileEdge - 1 - high, 0, (int)kTileEdge));
}

typedef struct {
  double x, y, z, z_step;  // The first point, from the centre.
  double scale;
  double gaussian[kTileEdge];
  uint points;
} Column;

// With a constant degree the loops unroll, which makes the kernel twice as fast.
INLINE void add_polynomial(double* sums, const Column* column, global const double* c, int degree) {
  double values[kTileEdge];
#pragma unroll
  for (int k = degree; k >= 0; --k) {
    double plane = 0;
#pragma unroll
    for (int j = degree - k; j >= 0; --j) {
      double row = c[monomial(degree - k - j, j, k)];

#pragma unroll
      for (int i = degree - k - j - 1; i >= 0; --i) row = row * column->x + c[monomial(i, j, k)];
      plane = j == degree - k ? row : plane * column->y + row;
    }
    plane *= column->scale;
#pragma unroll
    for (int t = 0; t < kTileEdge; ++t) {
      values[t] = k == degree ? plane : values[t] * (column->z + t * column->z_step) + plane;
    }
  }
#pragma unroll
  for (int t = 0; t < kTileEdge; ++t) {
    if (column->points & (1u << t)) sums[t] += values[t] * column->gaussian[t];
  }
}

INLINE void add_column(double* sums, const Column* column, global const double* c, int degree) {
  switch (degree) {
    case 0:
      return add_polynomial(sums, column, c, 0);
    case 1:
      return add_polynomial(sums, column, c, 1);
    case 2:
      return add_polynomial(sums, column, c, 2);
    case 3:
      return add_polynomial(sums, column, c, 3);
    default:
      if (HIGH_DEGREES && degree > kUnrolledDegree) return add_polynomial(sums, column, c, degree);
      return add_polynomial(sums, column, c, kUnrolledDegree);
  }
}

INLINE bool rounded_column(Column* column, local const Visit* visit, int2 place, double3 step,
                           global const short* spheres) {
  const int dx = distance_from_cell(visit->first[0] + place.x),
            dy = distance_from_cell(visit->first[1] + place.y);
  if (dx > visit->reach[0] || dy > visit->reach[1]) return false;
  const int dz = spheres[visit->sphere + 3 + dy * (visit->reach[0] + 1) + dx];
  column->points = column_bits(-dz - visit->first[2], dz + 1 - visit->first[2]);
  if (column->points == 0) return false;
  column->x = visit->start[0] + place.x * step.x;
  column->y = visit->start[1] + place.y * step.y;
  column->z = visit->start[2];
  column->z_step = step.z;
  column->scale = visit->gaussian[0][place.x] * visit->gaussian[1][place.y];
#pragma unroll
  for (int t = 0; t < kTileEdge; ++t) column->gaussian[t] = visit->gaussian[2][t];
  return true;
}

INLINE bool true_column(Column* column, local const Visit* visit, int2 place, int3 origin,
                        global const Task* task, global const Level* level) {
  column->x = visit->start[0] + place.x;
  column->y = visit->start[1] + place.y;
  column->z = visit->start[2];
  column->z_step = column->scale = 1;
  const Line line = column_from(level, column->x, column->y, column->z);
  column->points = points_within(line, task->radius);
  if (task->border_mask != 0) {
    const int2 x = open_points(level, task->border_mask, 0) - origin.x - place.x;
    const int2 y = open_points(level, task->border_mask, 1) - origin.y - place.y;
    const int2 z = open_points(level, task->border_mask, 2) - origin.z;
    column->points &= x.x <= 0 && x.y >= 0 && y.x <= 0 && y.y >= 0 ? column_bits(z.x, z.y) : 0;
  }
  if (column->points == 0) return false;
  gaussian_line(column->gaussian, task->exponent, line, visit->curvature);
  return true;
}

kernel __attribute__((reqd_work_group_size(kLanes, 1, 1))) void grid_collocate(
    global const TileRange* ranges, global const Image* images, global const Task* tasks,
    global const Level* levels, global const short* spheres, global const double* polynomials, int added,
    global double* partial_sums) {
  local int counts[kLanes];
  local short hits[kLanes * kTestsPerLane];
  local Visit visits[kVisits];

  const int lane = get_local_id(0);
  const int2 place = (int2)(lane % kTileEdge, lane / kTileEdge);
  global const TileRange* range = ranges + get_group_id(0);
  global const Level* level = levels + range->level;
  const int3 origin = (int3)(range->origin[0], range->origin[1], range->origin[2]);
  const double3 step = (double3)(level->step[0][0], level->step[1][1], level->step[2][2]);
  double sums[kTileEdge] = {0};

  for (int begin = range->begin; begin < range->end; begin += kLanes * kTestsPerLane) {
    float rough_step[3][3];
    for (int i = 0; i < 9; ++i) rough_step[i / 3][i % 3] = level->step[i / 3][i % 3];
    const float3 points_per_radius = convert_float3(vload3(0, level->points_per_radius));
    uint found = 0;
    for (int test = 0; test < kTestsPerLane && begin + test * kLanes + lane < range->end; ++test) {
      const Image image = images[begin + test * kLanes + lane];
      if (reaches_tile(image, origin % kRegionEdge, rough_step, points_per_radius, level->tile_radius)) {
        found |= 1u << test;
      }
    }
    counts[lane] = popcount(found);
    barrier(CLK_LOCAL_MEM_FENCE);

    int total = 0, slot = 0;
    for (int other = 0; other < kLanes; ++other) {
      if (other == lane) slot = total;
      total += counts[other];
    }
    for (int test = 0; test < kTestsPerLane; ++test) {
      if (found & (1u << test)) hits[slot++] = test * kLanes + lane;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int done = 0; done < total; done += kVisits) {
      const int count = min(total - done, (int)kVisits);
      if (lane < 3 * count) {
        global const Image* image = images + begin + hits[done + lane / 3];
        const int axis = lane % 3, first = range->origin[axis] % kRegionEdge - image->corner[axis];
        prepare_visit(visits + lane / 3, axis, first, image->task, tasks + image->task, level, spheres,
                      added);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      for (local const Visit* visit = visits; visit < visits + count; ++visit) {
        Column column;
        if (is_rounded(visit->sphere != kNoSphere)
                ? rounded_column(&column, visit, place, step, spheres)
                : true_column(&column, visit, place, origin, tasks + visit->task, level)) {
          add_column(sums, &column, polynomials + visit->polynomial, visit->degree);
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  for (int t = 0; t < kTileEdge; ++t)
    partial_sums[get_group_id(0) * kTilePoints + t * kLanes + lane] = sums[t];
}

// A work-item for each point of each tile.
kernel void grid_sum_tiles(global const TileRange* tiles, global const Level* levels,
                           global const double* partial_sums, global double* grids) {
  global const TileRange* tile = tiles + get_global_id(0) / kTilePoints;
  global const Level* level = levels + tile->level;
  const int point = get_global_id(0) % kTilePoints;
  const int3 at =
      vload3(0, tile->origin) + (int3)(point % kTileEdge, point / kTileEdge % kTileEdge, point / kLanes);
  if (any(at >= min(vload3(0, level->points), vload3(0, level->period)))) return;
  double sum = 0;
  for (ulong range = tile->begin; range < tile->end; ++range)
    sum += partial_sums[range * kTilePoints + point];
  grids[level->start + ((ulong)at.z * level->points[1] + at.y) * level->points[0] + at.x] += sum;
}
