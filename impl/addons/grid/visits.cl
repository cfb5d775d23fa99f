// What one image of a task adds to a tile. A work-item keeps COLUMNS columns of one x in registers, which
// share all that it loads.

// More would not fit the registers, or take long to compile.
#define COLUMNS (DEGREE <= 8 && !STEEP ? 2 : 1)

// An image that reaches the tile.
typedef struct {
  double start[3];  // The tile's first point, from the centre.
  int polynomial;
#if ROUNDED
  int first_z;  // The same from the corner, in steps.
  double gaussian[3][kTileEdge];
  int entries[2][kTileEdge];  // Those of x and y add up to a column's place in the table of spheres.
#else
  int border_mask;
  double exponent, radius;
  double curvature[3];  // Along y and z, along y twice, and along z twice.
#endif
  char padding[16];  // So that neighbours begin in different banks.
} __attribute__((aligned(16))) Visit;

// The coefficient of z^k on a column, for each k. The plane is the polynomial in y and z at its x.
INLINE void restrict_to_column(double* c, const double* plane, double y) {
  UNROLL for (int k = 0; k <= DEGREE; ++k) {
    c[k] = plane[plane_monomial(DEGREE - k, k)];
    UNROLL for (int j = DEGREE - k - 1; j >= 0; --j) c[k] = c[k] * y + plane[plane_monomial(j, k)];
  }
}

// A polynomial begins at an even place, so that one load brings two coefficients.
INLINE double coefficient(global const double* c, int i, int j, int k) {
  const double2 pair = ((global const double2*)c)[monomial(i, j, k) / 2];
  return monomial(i, j, k) % 2 == 0 ? pair.s0 : pair.s1;
}

INLINE void restrict_to_plane(double* plane, global const double* c, double x) {
  UNROLL for (int k = 0; k <= DEGREE; ++k) {
    UNROLL for (int j = 0; j <= DEGREE - k; ++j) {
      double sum = coefficient(c, DEGREE - k - j, j, k);
      UNROLL for (int i = DEGREE - k - j - 1; i >= 0; --i) sum = sum * x + coefficient(c, i, j, k);
      plane[plane_monomial(j, k)] = sum;
    }
  }
}

INLINE double value_at(const double* c, double z) {
  double sum = c[DEGREE];
  UNROLL for (int k = DEGREE - 1; k >= 0; --k) sum = sum * z + c[k];
  return sum;
}

// The bits from `low` to `high`, as far as a column has them.
INLINE uint column_bits(int low, int high) {
  return (0xFFu << clamp(low, 0, (int)kTileEdge)) & (0xFFu >> clamp(kTileEdge - 1 - high, 0, (int)kTileEdge));
}

#if ROUNDED

// `first` is the tile's first point, from the task's corner.
INLINE void prepare_visit(local Visit* visit, int axis, int first, global const Task* task,
                          global const Level* level, global const short* spheres) {
  const double step = level->step[axis][axis], start = first * step - task->offset[axis],
               end = start + (kTileEdge - 1) * step;
  const double exponent = task->exponent;
  visit->start[axis] = start;
  // The recurrence's error grows with the exponential's argument.
  if (exponent * fmax(start * start, end * end) > 200) {
#pragma nounroll
    for (int t = 0; t < kTileEdge; ++t) visit->gaussian[axis][t] = exp(-exponent * pown(start + t * step, 2));
  } else {
    const double curvature = exp(-2 * exponent * step * step);
    double value = exp(-exponent * start * start), ratio = exp(-exponent * (2 * start + step) * step);
#pragma unroll
    for (int t = 0; t < kTileEdge; ++t, value *= ratio, ratio *= curvature) visit->gaussian[axis][t] = value;
  }
  if (axis == 2) {
    visit->first_z = first;
    return;
  }
  enum { kOutside = -(1 << 30) };
  const int reach = spheres[task->sphere + axis];
  const int base = axis == 0 ? task->sphere + 3 : 0, stride = axis == 0 ? 1 : spheres[task->sphere] + 1;
#pragma unroll
  for (int t = 0; t < kTileEdge; ++t) {
    const int distance = distance_from_cell(first + t);
    visit->entries[axis][t] = distance <= reach ? base + distance * stride : kOutside;
  }
}

INLINE void add_visit(double sums[COLUMNS][kTileEdge], local const Visit* visit, int2 place, int3 origin,
                      double3 step, global const Level* level, global const short* spheres,
                      global const double* polynomials) {
  uint points = 0;
#pragma unroll
  for (int n = 0; n < COLUMNS; ++n) {
    const int reach = spheres[max(visit->entries[0][place.x] + visit->entries[1][place.y + n], 0)];
    points |= column_bits(-reach - visit->first_z, reach + 1 - visit->first_z) << n * kTileEdge;
  }
  double plane[kPlaneMonomials], c[COLUMNS][DEGREE + 1];
  restrict_to_plane(plane, polynomials + visit->polynomial, visit->start[0] + place.x * step.x);
#pragma unroll
  for (int n = 0; n < COLUMNS; ++n) {
    restrict_to_column(c[n], plane, visit->start[1] + (place.y + n) * step.y);
    const double scale = visit->gaussian[0][place.x] * visit->gaussian[1][place.y + n];
    UNROLL for (int k = 0; k <= DEGREE; ++k) c[n][k] *= scale;
  }
  const double start = visit->start[2];
#pragma unroll
  for (int t = 0; t < kTileEdge; ++t) {
    const double z = start + t * step.z, gaussian = visit->gaussian[2][t];
#pragma unroll
    for (int n = 0; n < COLUMNS; ++n) {
      const double value = value_at(c[n], z);
      if (points & (1u << (n * kTileEdge + t))) sums[n][t] = fma(value, gaussian, sums[n][t]);
    }
  }
}

#else

INLINE void prepare_visit(local Visit* visit, int axis, int first, global const Task* task,
                          global const Level* level, global const short* spheres) {
  visit->start[axis] = first - task->offset[axis];
  visit->curvature[axis] = exp(-2 * task->exponent * level->metric[max(axis, 1)][axis == 1 ? 1 : 2]);
  if (axis != 0) return;
  visit->exponent = task->exponent;
  visit->radius = task->radius;
  visit->border_mask = task->border_mask;
}

INLINE uint open_bits(global const Level* level, int border_mask, int3 first) {
  const int2 x = open_points(level, border_mask, 0) - first.x,
             y = open_points(level, border_mask, 1) - first.y,
             z = open_points(level, border_mask, 2) - first.z;
  return x.x <= 0 && x.y >= 0 && y.x <= 0 && y.y >= 0 ? column_bits(z.x, z.y) : 0;
}

// From column to column and from point to point, the Gaussian changes by ratios that change by constants.
INLINE void add_visit(double sums[COLUMNS][kTileEdge], local const Visit* visit, int2 place, int3 origin,
                      double3 step, global const Level* level, global const short* spheres,
                      global const double* polynomials) {
  const double3 first = (double3)(visit->start[0] + place.x, visit->start[1] + place.y, visit->start[2]);
  const double3 slope = slope_at(level, first);
  const double exponent = visit->exponent, yy = level->metric[1][1], yz = level->metric[1][2];
  Line line = {dot(first, slope) / 2, slope.z, level->metric[2][2]};
  double first_value = exp(-exponent * line.c), y_ratio = exp(-exponent * (slope.y + yy)),
         first_ratio = exp(-exponent * (line.b + line.a));
  double plane[kPlaneMonomials];
  restrict_to_plane(plane, polynomials + visit->polynomial, first.x);
  uint open = ~0u;
  if (visit->border_mask != 0) {
    open = 0;
    for (int n = 0; n < COLUMNS; ++n)
      open |= open_bits(level, visit->border_mask, origin + (int3)(place.x, place.y + n, 0)) << n * kTileEdge;
  }
#pragma unroll
  for (int n = 0; n < COLUMNS; ++n) {
    double c[DEGREE + 1], value = first_value, ratio = first_ratio;
    restrict_to_column(c, plane, first.y + n);
#pragma unroll
    for (int t = 0; t < kTileEdge; ++t, value *= ratio, ratio *= visit->curvature[2]) {
      const bool inside = line.c + t * line.b <= visit->radius * visit->radius - t * t * line.a;
      if (STEEP) value = exp(-exponent * (line.c + t * (line.b + t * line.a)));
      const double factor = value_at(c, first.z + t);
      if (inside & (bool)(open & (1u << (n * kTileEdge + t)))) sums[n][t] = fma(factor, value, sums[n][t]);
    }
    line.c += slope.y + (2 * n + 1) * yy;
    line.b += 2 * yz;
    first_value *= y_ratio;
    y_ratio *= visit->curvature[1];
    first_ratio *= visit->curvature[0];
  }
}

#endif
