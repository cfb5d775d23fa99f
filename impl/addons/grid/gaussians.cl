// What all the grid kernels share.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define INLINE static inline __attribute__((always_inline))

// The kernels for one class of tasks have its DEGREE and its SphereKind.
#ifdef DEGREE
#define ROUNDED (KIND == 0)
#define STEEP (KIND == 2)
enum { kPlaneMonomials = (DEGREE + 1) * (DEGREE + 2) / 2 };
// Beyond this degree the monomials would not fit the registers. An unrolled loop runs to the bound that the
// compiler knows, over zeros.
#if DEGREE <= 8
#define UNROLL _Pragma("unroll")
#define BOUND(known, actual) (known)
#else
#define BOUND(known, actual) (actual)
#define UNROLL _Pragma("nounroll")
#endif
#endif

// Monomials run by degree, then by falling power of x, then of y.
INLINE int monomials(int degree) { return (degree + 1) * (degree + 2) * (degree + 3) / 6; }
INLINE int monomial(int i, int j, int k) { return monomials(i + j + k - 1) + (j + k) * (j + k + 1) / 2 + k; }
INLINE int plane_monomial(int j, int k) { return (j + k) * (j + k + 1) / 2 + k; }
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

// The gradient of that square, so many steps from the centre.
INLINE double3 slope_at(global const Level* level, double3 p) {
  return 2 * (p.x * vload3(0, level->metric[0]) + p.y * vload3(0, level->metric[1]) +
              p.z * vload3(0, level->metric[2]));
}
