// From a grid to each task's moments: the sums of V x^i y^j z^k times its Gaussian, up to DEGREE. A group
// takes one task. Each work-item keeps to one x and some y, so it sums over y and z in registers. ROUNDED
// says which kind of sphere the tasks have.

#define Z_DISTANCES (DEGREE <= 8 ? 32 : 8)

enum {
  kSlice = kPlaneMonomials < 28 ? kPlaneMonomials : 28,  // So many are summed over the group at once.
  // So many work-items share the sum over the group for one moment.
  kSegments = kMonomials <= 8    ? 8
              : kMonomials <= 16 ? 4
              : kMonomials <= 32 ? 2
                                 : 1,
  kYDistances = kLanes / 2
};

INLINE int wrapped(int point, int period) {
  const int rest = point % period;
  return rest < 0 ? rest + period : rest;
}

// The group's work-items as rows of `width` along x.
typedef struct {
  int first_x, width, rows;
  int column, row;
} Layout;

INLINE void add_to_plane(double* plane, const double* column, double y, double weight) {
  UNROLL for (int j = 0; j <= DEGREE; ++j) {
    UNROLL for (int k = 0; k <= DEGREE - j; ++k) plane[plane_monomial(j, k)] += weight * column[k];
    weight *= y;
  }
}

#if ROUNDED

// Entries 2 d and 2 d + 1 are the two points at distance d.
typedef struct {
  double z_factors[2 * Z_DISTANCES][DEGREE + 1];
  double y[2 * kYDistances], y_gaussian[2 * kYDistances];
  int z_offsets[2 * Z_DISTANCES], y_offsets[2 * kYDistances];
} Tables;

INLINE int point_at(int first_distance, int entry) {
  const int distance = first_distance + entry / 2;
  return entry % 2 ? distance + 1 : -distance;
}

INLINE void fill_tables(local Tables* tables, int y0, int z0, global const Task* task,
                        global const Level* level) {
  const int lane = get_local_id(0);
  const int ky = point_at(y0, lane), kz = point_at(z0, lane);
  const double y = ky * level->step[1][1] - task->offset[1], z = kz * level->step[2][2] - task->offset[2];
  tables->y[lane] = y;
  tables->y_gaussian[lane] = exp(-task->exponent * y * y);
  tables->y_offsets[lane] = wrapped(task->corner[1] + ky, level->period[1]) * level->points[0];
  if (lane >= 2 * Z_DISTANCES) return;
  double factor = exp(-task->exponent * z * z);
  UNROLL for (int k = 0; k <= DEGREE; ++k, factor *= z) tables->z_factors[lane][k] = factor;
  tables->z_offsets[lane] =
      wrapped(task->corner[2] + kz, level->period[2]) * level->points[0] * level->points[1];
}

// The two columns at one distance along y have the same points, so they share the loads from the tables.
INLINE void add_column_pair(double* plane, local const Tables* tables, int entry, int z_entries,
                            global const double* grid, double x_gaussian) {
  global const double *low = grid + tables->y_offsets[entry], *high = grid + tables->y_offsets[entry + 1];
  double low_sums[DEGREE + 1] = {0}, high_sums[DEGREE + 1] = {0};
#pragma unroll 2
  for (int e = 0; e < z_entries; e += 2) {
    const int below = tables->z_offsets[e], above = tables->z_offsets[e + 1];
    const double4 v = (double4)(low[below], low[above], high[below], high[above]);
    UNROLL for (int k = 0; k <= DEGREE; ++k) {
      const double f = tables->z_factors[e][k], g = tables->z_factors[e + 1][k];
      low_sums[k] = fma(v.s1, g, fma(v.s0, f, low_sums[k]));
      high_sums[k] = fma(v.s3, g, fma(v.s2, f, high_sums[k]));
    }
  }
  add_to_plane(plane, low_sums, tables->y[entry], x_gaussian * tables->y_gaussian[entry]);
  add_to_plane(plane, high_sums, tables->y[entry + 1], x_gaussian * tables->y_gaussian[entry + 1]);
}

INLINE int reach_of(global const Task* task, global const Level* level, global const short* spheres,
                    int axis) {
  return spheres[task->sphere + axis];
}

INLINE double x_of(global const Task* task, global const Level* level, int kx) {
  return kx * level->step[0][0] - task->offset[0];
}

INLINE void sum_plane(double* plane, local Tables* tables, Layout layout, global const Task* task,
                      global const Level* level, global const short* spheres, global const double* grid) {
  global const short* sphere = spheres + task->sphere;
  const int kx = layout.first_x + layout.column;
  const double x = x_of(task, level, kx), x_gaussian = exp(-task->exponent * x * x);
  grid += wrapped(task->corner[0] + kx, level->period[0]);
  for (int z0 = 0; z0 <= sphere[2]; z0 += Z_DISTANCES) {
    for (int y0 = 0; y0 <= sphere[1]; y0 += kYDistances) {
      barrier(CLK_LOCAL_MEM_FENCE);
      fill_tables(tables, y0, z0, task, level);
      barrier(CLK_LOCAL_MEM_FENCE);
      const int rows = layout.row < layout.rows ? min(sphere[1] + 1 - y0, (int)kYDistances) : 0;
      for (int dy = layout.row; dy < rows; dy += layout.rows) {
        const int dz = sphere[3 + (y0 + dy) * (sphere[0] + 1) + distance_from_cell(kx)];
        if (dz >= z0)
          add_column_pair(plane, tables, 2 * dy, 2 * min(dz + 1 - z0, Z_DISTANCES), grid, x_gaussian);
      }
    }
  }
}

#else

typedef char Tables;

INLINE int reach_of(global const Task* task, global const Level* level, global const short* spheres,
                    int axis) {
  return (int)(task->radius * level->points_per_radius[axis] + 1e-6);
}

INLINE double x_of(global const Task* task, global const Level* level, int kx) {
  return kx - task->offset[0];
}

// Half a column, walked from the point nearest to the centre. The Gaussian only falls, so it cannot overflow.
typedef struct {
  int direction, points;
  int at;  // In the grid.
  double z, value, ratio;
} Walk;

INLINE void add_and_advance(double* sums, Walk* walk, global const double* grid, int2 open, int period,
                            int stride, double curvature) {
  const bool counts = walk->points-- > 0 && open.x <= walk->at && walk->at <= open.y;
  double term = (counts ? grid[walk->at * stride] : 0) * walk->value;
  UNROLL for (int k = 0; k <= DEGREE; ++k, term *= walk->z) sums[k] += term;
  walk->z += walk->direction;
  walk->at += walk->direction;
  walk->at =
      walk->direction > 0 ? (walk->at == period ? 0 : walk->at) : (walk->at < 0 ? period - 1 : walk->at);
  walk->value *= walk->ratio;
  walk->ratio *= curvature;
}

INLINE void sum_column(double* sums, double x, double y, global const Task* task, global const Level* level,
                       global const double* grid, double curvature) {
  enum { kStepsPerStart = 24 };  // The recurrence's error grows with the square of its length.
  const double3 first = (double3)(x, y, -task->offset[2]), slope = slope_at(level, first);
  const double a = level->metric[2][2], inverse = 1 / a, exponent = task->exponent;
  // Along the column, the square of the distance is least + a (k - middle)^2.
  const double middle = -0.5 * slope.z * inverse, least = 0.5 * dot(first, slope) - a * middle * middle;
  const double room = task->radius * task->radius - least;
  if (room < 0) return;
  const double half_width = sqrt(room * inverse);
  const int below = (int)floor(middle), period = level->period[2];
  const int2 open = open_points(level, task->border_mask, 2);
  Walk down = {-1, below + 1 - (int)ceil(middle - half_width), wrapped(task->corner[2] + below, period),
               below + first.z};
  Walk up = {1, (int)floor(middle + half_width) - below, down.at + 1 == period ? 0 : down.at + 1, down.z + 1};
  for (double gap = middle - below, other_gap = 1 - gap; max(down.points, up.points) > 0;
       gap += kStepsPerStart, other_gap += kStepsPerStart) {
    down.value = exp(-exponent * (least + a * gap * gap));
    down.ratio = exp(-exponent * a * (2 * gap + 1));
    up.value = exp(-exponent * (least + a * other_gap * other_gap));
    up.ratio = exp(-exponent * a * (2 * other_gap + 1));
    const int stride = level->points[0] * level->points[1];
#pragma unroll 2
    for (int steps = min(max(down.points, up.points), (int)kStepsPerStart); steps > 0; --steps) {
      add_and_advance(sums, &down, grid, open, period, stride, curvature);
      add_and_advance(sums, &up, grid, open, period, stride, curvature);
    }
  }
}

INLINE void sum_plane(double* plane, local Tables* tables, Layout layout, global const Task* task,
                      global const Level* level, global const short* spheres, global const double* grid) {
  const int kx = layout.first_x + layout.column, at_x = wrapped(task->corner[0] + kx, level->period[0]);
  const int2 open_x = open_points(level, task->border_mask, 0),
             open_y = open_points(level, task->border_mask, 1);
  if (layout.row >= layout.rows || at_x < open_x.x || at_x > open_x.y) return;
  const double curvature = exp(-2 * task->exponent * level->metric[2][2]);
  const int reach = reach_of(task, level, spheres, 1);
  for (int ky = layout.row - reach; ky <= reach + 1; ky += layout.rows) {
    const int at_y = wrapped(task->corner[1] + ky, level->period[1]);
    if (at_y < open_y.x || at_y > open_y.y) continue;
    const double y = ky - task->offset[1];
    double sums[DEGREE + 1] = {0};
    sum_column(sums, x_of(task, level, kx), y, task, level, grid + at_y * level->points[0] + at_x, curvature);
    add_to_plane(plane, sums, y, 1);
  }
}

#endif

INLINE int3 powers_of(int m) {
  int degree = 0, rest = 0;
  while (monomials(degree) <= m) ++degree;
  m -= monomials(degree - 1);
  while (m > rest) m -= ++rest;
  return (int3)(degree - rest, rest - m, m);
}

kernel __attribute__((reqd_work_group_size(kLanes, 1, 1))) void grid_integrate(
    global const Task* tasks, global const int* order, int first, global const Level* levels,
    global const short* spheres, global const double* grids, int added, global double* moments) {
  local Tables tables;
  local double shared[kSlice][kLanes + 1];  // One more, so that a column's elements lie in different banks.
  local double xs[kLanes], segments[kLanes];

  const int lane = get_local_id(0);
  global const Task* task = tasks + order[first + get_group_id(0)];
  global const Level* level = levels + task->level;
  moments += task->polynomial[added];
  const int reach = reach_of(task, level, spheres, 0);

  for (int first_x = -reach; first_x <= reach + 1; first_x += kLanes) {
    const int width = min(reach + 2 - first_x, (int)kLanes);
    const Layout layout = {first_x, width, kLanes / width, lane % width, lane / width};
    double plane[kPlaneMonomials] = {0};
    sum_plane(plane, &tables, layout, task, level, spheres, grids + level->start);

    UNROLL for (int slice = 0; slice < kPlaneMonomials; slice += kSlice) {
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL for (int s = 0; s < kSlice; ++s) {
        if (slice + s < kPlaneMonomials) shared[s][lane] = plane[slice + s];
      }
      xs[lane] = x_of(task, level, first_x + layout.column);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int m = lane / kSegments; m < kMonomials; m += kLanes / kSegments) {
        const int3 powers = powers_of(m);
        const uint s = plane_monomial(powers.y, powers.z) - slice;
        if (s >= kSlice) continue;
        double sum = 0;
#pragma unroll 8
        for (int other = lane % kSegments; other < kLanes; other += kSegments) {
          double term = shared[s][other];
          UNROLL for (int i = 0; i < BOUND(DEGREE, powers.x); ++i) {
            if (i < powers.x) term *= xs[other];
          }
          sum += term;
        }
        if (kSegments == 1) moments[m] = (first_x == -reach ? 0 : moments[m]) + sum;
        segments[lane] = sum;
      }
    }
    if (kSegments == 1) continue;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < kMonomials) {
      double sum = first_x == -reach ? 0 : moments[lane];
      for (int i = 0; i < kSegments; ++i) sum += segments[lane * kSegments + i];
      moments[lane] = sum;
    }
  }
}
