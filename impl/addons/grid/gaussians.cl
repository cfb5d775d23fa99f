// What all the grid kernels share.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define INLINE static inline __attribute__((always_inline))

// Monomials run by degree, then by falling power of x, then of y.
INLINE int monomials(int degree) { return (degree + 1) * (degree + 2) * (degree + 3) / 6; }
INLINE int monomial(int i, int j, int k) { return monomials(i + j + k - 1) + (j + k) * (j + k + 1) / 2 + k; }
INLINE int3 next_powers(int3 p) {
  if (p.y > 0) return (int3)(p.x, p.y - 1, p.z + 1);
  return p.x > 0 ? (int3)(p.x - 1, p.z + 1, 0) : (int3)(p.z + 1, 0, 0);
}

INLINE int distance_from_cell(int k) { return k > 0 ? k - 1 : -k; }

// The first and last point of an axis that a task with a true sphere may touch.
INLINE int2 open_points(global const Level* level, int border_mask, int axis) {
  const int bits = border_mask >> (2 * axis);
  return (int2)(bits & 1 ? level->border[axis] : 0,
                level->points[axis] - 1 - (bits & 2 ? level->border[axis] : 0));
}

// The square of the distance from a centre along a line of points: c + b t + a t^2.
typedef struct {
  double c, b, a;
} Line;

INLINE double square_at(Line line, int t) { return line.c + t * (line.b + t * line.a); }

// The line along the third axis that starts so many steps from a centre.
INLINE Line column_from(global const Level* level, double x, double y, double z) {
  Line line = {0, 0, 0};
  for (int i = 0; i < 3; ++i) {
    const double r = x * level->step[0][i] + y * level->step[1][i] + z * level->step[2][i];
    line.c += r * r;
    line.b += 2 * r * level->step[2][i];
    line.a += level->step[2][i] * level->step[2][i];
  }
  return line;
}

INLINE uint points_within(Line line, double radius) {
  uint points = 0;
#pragma unroll
  for (int t = 0; t < kTileEdge; ++t) points |= square_at(line, t) <= radius * radius ? 1u << t : 0;
  return points;
}

// A Gaussian on kTileEdge points of a line. `curvature` is exp(-2 exponent line.a). The recurrence's error
// grows with the exponential's argument, so far from the centre each value is computed by itself.
INLINE void gaussian_line(double* values, double exponent, Line line, double curvature) {
  if (exponent * fmax(line.c, square_at(line, kTileEdge - 1)) > 200) {
#pragma unroll
    for (int t = 0; t < kTileEdge; ++t) values[t] = exp(-exponent * square_at(line, t));
    return;
  }
  double value = exp(-exponent * line.c), ratio = exp(-exponent * (line.b + line.a));
#pragma unroll
  for (int t = 0; t < kTileEdge; ++t) {
    values[t] = value;
    value *= ratio;
    ratio *= curvature;
  }
}
