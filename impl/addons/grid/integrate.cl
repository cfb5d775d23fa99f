// From a grid to each task's moments: the sums of V x^i y^j z^k times its Gaussian, up to DEGREE. A group
// takes one task. Each work-item keeps to one x and some y, so it sums over y and z in registers. ROUNDED
// says which kind of sphere the tasks have.

#if DEGREE <= 8
#define UNROLL _Pragma("unroll")
#define Z_DISTANCES 32
#else
#define UNROLL _Pragma("nounroll")
#define Z_DISTANCES 8
#endif

enum {
  kPlaneMoments = (DEGREE + 1) * (DEGREE + 2) / 2,
  kSlice = kPlaneMoments < 28 ? kPlaneMoments : 28,  // So many are summed over the group at once.
  kYDistances = kLanes / 2
};

INLINE int plane_moment(int j, int k) { return (j + k) * (j + k + 1) / 2 + k; }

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
    UNROLL for (int k = 0; k <= DEGREE - j; ++k) plane[plane_moment(j, k)] += weight * column[k];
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

INLINE void sum_column(double* sums, double x, double y, global const Task* task, global const Level* level,
                       global const double* grid, double curvature) {
  // The column meets the sphere between the roots of a quadratic.
  const Line whole = column_from(level, x, y, -task->offset[2]);
  const double discriminant = whole.b * whole.b - 4 * whole.a * (whole.c - task->radius * task->radius);
  if (discriminant < 0) return;
  const double middle = -whole.b / (2 * whole.a), half_width = sqrt(discriminant) / (2 * whole.a);
  const int2 open = open_points(level, task->border_mask, 2);
  const int period = level->period[2], stride = level->points[0] * level->points[1];
  for (int kz = (int)ceil(middle - half_width - 1e-6); kz <= middle + half_width + 1e-6; kz += kTileEdge) {
    const double z = kz - task->offset[2];
    const Line line = {square_at(whole, kz), whole.b + 2 * kz * whole.a, whole.a};
    const uint points = points_within(line, task->radius);
    double gaussian[kTileEdge];
    gaussian_line(gaussian, task->exponent, line, curvature);
    int at = wrapped(task->corner[2] + kz, period);
#pragma unroll
    for (int t = 0; t < kTileEdge; ++t, at = at + 1 == period ? 0 : at + 1) {
      const bool counts = (points & (1u << t)) && open.x <= at && at <= open.y;
      double term = counts ? grid[at * stride] * gaussian[t] : 0;
      UNROLL for (int k = 0; k <= DEGREE; ++k, term *= z + t) sums[k] += term;
    }
  }
}

INLINE void sum_plane(double* plane, local Tables* tables, Layout layout, global const Task* task,
                      global const Level* level, global const short* spheres, global const double* grid) {
  const int kx = layout.first_x + layout.column, at_x = wrapped(task->corner[0] + kx, level->period[0]);
  const int2 open_x = open_points(level, task->border_mask, 0),
             open_y = open_points(level, task->border_mask, 1);
  if (layout.row >= layout.rows || at_x < open_x.x || at_x > open_x.y) return;
  const double curvature = exp(-2 * task->exponent * column_from(level, 0, 0, 0).a);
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

  const int lane = get_local_id(0);
  global const Task* task = tasks + order[first + get_group_id(0)];
  global const Level* level = levels + task->level;
  moments += task->polynomial[added];
  const int reach = reach_of(task, level, spheres, 0);

  for (int first_x = -reach; first_x <= reach + 1; first_x += kLanes) {
    const int width = min(reach + 2 - first_x, (int)kLanes);
    const Layout layout = {first_x, width, kLanes / width, lane % width, lane / width};
    double plane[kPlaneMoments] = {0};
    sum_plane(plane, &tables, layout, task, level, spheres, grids + level->start);

    UNROLL for (int slice = 0; slice < kPlaneMoments; slice += kSlice) {
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL for (int s = 0; s < kSlice; ++s) {
        if (slice + s < kPlaneMoments) shared[s][lane] = plane[slice + s];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int m = lane; m < monomials(DEGREE); m += kLanes) {
        const int3 powers = powers_of(m);
        const uint s = plane_moment(powers.y, powers.z) - slice;
        if (s >= kSlice) continue;
        double sum = first_x == -reach ? 0 : moments[m];
        for (int column = 0; column < width; ++column) {
          double term = 0;
          for (int row = 0; row < layout.rows; ++row) term += shared[s][row * width + column];
          const double x = x_of(task, level, first_x + column);
          UNROLL for (int i = 0; i < DEGREE; ++i) term *= i < powers.x ? x : 1;
          sum += term;
        }
        moments[m] = sum;
      }
    }
  }
}
