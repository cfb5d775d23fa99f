// Between matrix blocks and the polynomials of one DEGREE.

enum { kMonomials = (DEGREE + 1) * (DEGREE + 2) * (DEGREE + 3) / 6 };

// The coefficients of a primitive along one axis, as a polynomial in the distance from the product's centre,
// which is `shift` past its atom. Returns the degree.
INLINE int primitive_factor(double* q, int power, int derivatives, int factors, double exponent,
                            double shift) {
  UNROLL for (int t = 0; t <= DEGREE; ++t) q[t] = t == 0;
  int degree = 0;
#pragma nounroll
  for (; degree < power + derivatives + factors; ++degree) {
    const bool differentiate = power <= degree && degree < power + derivatives;
    const double scale = differentiate ? -2 * exponent : 1, slope = differentiate;
    double below = 0;
    UNROLL for (int t = 0; t <= BOUND(DEGREE, degree + 1); ++t) {
      const double here = q[t];
      q[t] = scale * (below + shift * here) + (t < DEGREE ? slope * (t + 1) * q[t + 1] : 0);
      below = here;
    }
  }
  return degree;
}

typedef struct {
  Primitive a, b;
  double from_a[3], from_b[3];  // The product's centre.
  double prefactor;
} Pair;

INLINE Pair pair_of(global const Task* task, global const Primitive* primitives) {
  Pair pair;
  pair.a = primitives[task->a];
  pair.b = primitives[task->b];
  const double share = pair.b.exponent / task->exponent;
  double square = 0;
  for (int axis = 0; axis < 3; ++axis) {
    pair.from_a[axis] = share * task->rab[axis];
    pair.from_b[axis] = pair.from_a[axis] - task->rab[axis];
    square += task->rab[axis] * task->rab[axis];
  }
  pair.prefactor = exp(-pair.a.exponent * share * square);
  return pair;
}

// One term for one pair of Cartesian functions is a product of three polynomials.
typedef struct {
  double q[3][DEGREE + 1];
  int degree[3];
  double weight;
} Product;

// The product must hold the term before, if there is one.
INLINE void form_product(Product* product, const Pair* pair, global const Term* term, int3 a, int3 b) {
  const int a_powers[3] = {a.x, a.y, a.z}, b_powers[3] = {b.x, b.y, b.z};
  UNROLL for (int axis = 0; axis < 3; ++axis) {
    if (term->same_axes & (1 << axis)) continue;
    double qa[DEGREE + 1], qb[DEGREE + 1];
    const int na = primitive_factor(qa, a_powers[axis], term->a.derivatives[axis], term->a.factors[axis],
                                    pair->a.exponent, pair->from_a[axis]);
    const int nb = primitive_factor(qb, b_powers[axis], term->b.derivatives[axis], term->b.factors[axis],
                                    pair->b.exponent, pair->from_b[axis]);
    UNROLL for (int t = 0; t <= BOUND(DEGREE, na + nb); ++t) {
      double sum = 0;
      UNROLL for (int s = BOUND(0, max(0, t - nb)); s <= BOUND(t, min(t, na)); ++s) sum += qa[s] * qb[t - s];
      product->q[axis][t] = sum;
    }
    product->degree[axis] = na + nb;
  }
  product->weight = pair->prefactor * term->weight * (term->times_exponent ? pair->a.exponent : 1);
}

INLINE void scale_variables(double* c, global const Level* level) {
  double z = 1;
  UNROLL for (int k = 0; k <= DEGREE; ++k, z *= level->scale[2]) {
    double yz = z;
    UNROLL for (int j = 0; j <= DEGREE - k; ++j, yz *= level->scale[1]) {
      double xyz = yz;
      UNROLL for (int i = 0; i <= DEGREE - k - j; ++i, xyz *= level->scale[0]) c[monomial(i, j, k)] *= xyz;
    }
  }
}

INLINE int sheared_monomial(Shear shear, int of_target, int of_source, int of_other) {
  const int3 axes = (int3)(0, 1, 2);
  const int3 powers = axes == shear.target   ? (int3)(of_target)
                      : axes == shear.source ? (int3)(of_source)
                                             : (int3)(of_other);
  return monomial(powers.x, powers.y, powers.z);
}

// Horner's shift, in place. Moments take the transposed steps in the opposite order.
INLINE void apply_shear(global double* c, Shear shear, bool to_moments) {
#pragma nounroll
  for (int other = 0; other < DEGREE; ++other) {
#pragma nounroll
    for (int n = 1; n <= DEGREE - other; ++n) {
      for (int pass = 0; pass < n; ++pass) {
        for (int step = 0; step < (to_moments ? pass + 1 : n - pass); ++step) {
          const int m = to_moments ? n - 1 - pass + step : n - 1 - step;
          const int low = sheared_monomial(shear, m, n - m, other);
          const int high = sheared_monomial(shear, m + 1, n - m - 1, other);
          c[to_moments ? high : low] += shear.factor * c[to_moments ? low : high];
        }
      }
    }
  }
}

#if COLLOCATE

INLINE void add_product(double* c, const Product* product, double scale) {
  UNROLL for (int k = 0; k <= BOUND(DEGREE, product->degree[2]); ++k) {
    UNROLL for (int j = 0; j <= BOUND(DEGREE - k, product->degree[1]); ++j) {
      const double outer = scale * product->weight * product->q[2][k] * product->q[1][j];
      UNROLL for (int i = 0; i <= BOUND(DEGREE - k - j, product->degree[0]); ++i) c[monomial(i, j, k)] +=
          outer * product->q[0][i];
    }
  }
}

// A work-item for each task of a class.
kernel void grid_polynomials(global const Task* tasks, global const int* order, int first, int count,
                             global const Primitive* primitives, global const Level* levels,
                             global const Term* terms, int term_count, int added,
                             global const double* densities, global double* polynomials) {
  if (get_global_id(0) >= count) return;
  global const Task* task = tasks + order[first + get_global_id(0)];
  const Pair pair = pair_of(task, primitives);
  double c[kMonomials] = {0};
  densities += task->integrals;
  int3 b_powers = (int3)(pair.b.min_l, 0, 0);
  for (int b = monomials(pair.b.min_l - 1); b < monomials(pair.b.max_l);
       ++b, b_powers = next_powers(b_powers)) {
    int3 a_powers = (int3)(pair.a.min_l, 0, 0);
    for (int a = monomials(pair.a.min_l - 1); a < monomials(pair.a.max_l);
         ++a, a_powers = next_powers(a_powers)) {
      const double p = *densities++;
      Product product;
      for (int t = 0; t < term_count && p != 0; ++t) {
        form_product(&product, &pair, terms + t, a_powers, b_powers);
        add_product(c, &product, p);
      }
    }
  }

  global const Level* level = levels + task->level;
  if (!ROUNDED) scale_variables(c, level);
  polynomials += task->polynomial[added];
  UNROLL for (int m = 0; m < (kMonomials + 1) / 2 * 2; ++m) polynomials[m] = m < kMonomials ? c[m] : 0;
  for (int s = 0; s < (ROUNDED ? 0 : level->shear_count); ++s)
    apply_shear(polynomials, level->shears[s], false);
}

#else

INLINE double integral_of(const Product* product, const double* moments) {
  double sum = 0;
  UNROLL for (int k = 0; k <= BOUND(DEGREE, product->degree[2]); ++k) {
    double plane = 0;
    UNROLL for (int j = 0; j <= BOUND(DEGREE - k, product->degree[1]); ++j) {
      double row = 0;
      UNROLL for (int i = 0; i <= BOUND(DEGREE - k - j, product->degree[0]); ++i) row +=
          product->q[0][i] * moments[monomial(i, j, k)];
      plane += row * product->q[1][j];
    }
    sum += plane * product->q[2][k];
  }
  return product->weight * sum;
}

// The reverse: from a task's moments to its integrals, which replace its densities, and with those to its
// kPairResults.
kernel void grid_integrals(global const Task* tasks, global const int* order, int first, int count,
                           global const Primitive* primitives, global const Level* levels,
                           global const Term* terms, int term_count, int added, int with_density,
                           global double* all_moments, global double* integrals,
                           global double* task_results) {
  if (get_global_id(0) >= count) return;
  const int index = order[first + get_global_id(0)];
  global const Task* task = tasks + index;
  const Pair pair = pair_of(task, primitives);
  global const Level* level = levels + task->level;
  all_moments += task->polynomial[added];
  for (int s = ROUNDED ? 0 : level->shear_count; s-- > 0;) apply_shear(all_moments, level->shears[s], true);
  double moments[kMonomials];
  UNROLL for (int m = 0; m < kMonomials; ++m) moments[m] = all_moments[m];
  if (!ROUNDED) scale_variables(moments, level);

  double results[kPairResults] = {0};
  integrals += task->integrals;
  int3 b_powers = (int3)(pair.b.min_l, 0, 0);
  for (int b = monomials(pair.b.min_l - 1); b < monomials(pair.b.max_l);
       ++b, b_powers = next_powers(b_powers)) {
    int3 a_powers = (int3)(pair.a.min_l, 0, 0);
    for (int a = monomials(pair.a.min_l - 1); a < monomials(pair.a.max_l);
         ++a, a_powers = next_powers(a_powers)) {
      const double p = with_density ? *integrals : 0;
      double element = 0;
      Product product;
      for (int t = 0; t < term_count; ++t) {
        form_product(&product, &pair, terms + t, a_powers, b_powers);
        const double value = integral_of(&product, moments);
        if (terms[t].result < 0) {
          element += value;
        } else {
          results[terms[t].result] += p * value;
        }
      }
      *integrals++ = element;
    }
  }
  for (int r = 0; r < kPairResults && with_density; ++r)
    task_results[(ulong)index * kPairResults + r] = results[r];
}

#endif
