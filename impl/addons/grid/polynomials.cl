// Between matrix blocks and each task's polynomial. MAX_DEGREE bounds the degree.

// The coefficients of a primitive along one axis, as a polynomial in the distance from the product's centre,
// which is `shift` past its atom. Returns the degree.
int primitive_factor(double* q, int power, int derivatives, int factors, double exponent, double shift) {
  q[0] = 1;
  int degree = 0;
  for (; degree < power + derivatives + factors; ++degree) {
    const bool differentiate = power <= degree && degree < power + derivatives;
    const double scale = differentiate ? -2 * exponent : 1;
    double below = 0;
    q[degree + 1] = 0;
    for (int t = 0; t <= degree + 1; ++t) {
      const double here = q[t];
      q[t] = scale * (below + shift * here) + (differentiate && t < degree ? (t + 1) * q[t + 1] : 0);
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

Pair pair_of(global const Task* task, global const Primitive* primitives) {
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
  double q[3][MAX_DEGREE + 1];
  int degree[3];
  double weight;
} Product;

// The product must hold the term before, if there is one.
void form_product(Product* product, const Pair* pair, global const Term* term, int3 a, int3 b) {
  const int a_powers[3] = {a.x, a.y, a.z}, b_powers[3] = {b.x, b.y, b.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (term->same_axes & (1 << axis)) continue;
    double qa[MAX_DEGREE + 1], qb[MAX_DEGREE + 1];
    const int na = primitive_factor(qa, a_powers[axis], term->a.derivatives[axis], term->a.factors[axis],
                                    pair->a.exponent, pair->from_a[axis]);
    const int nb = primitive_factor(qb, b_powers[axis], term->b.derivatives[axis], term->b.factors[axis],
                                    pair->b.exponent, pair->from_b[axis]);
    for (int t = 0; t <= na + nb; ++t) {
      double sum = 0;
      for (int s = max(0, t - nb); s <= min(t, na); ++s) sum += qa[s] * qb[t - s];
      product->q[axis][t] = sum;
    }
    product->degree[axis] = na + nb;
  }
  product->weight = pair->prefactor * term->weight * (term->times_exponent ? pair->a.exponent : 1);
}

// The density matrix between two Cartesian functions. Most coefficients of a contraction are zero.
double density(global const Task* task, const Pair* pair, global const double* sphi, global const double* pab,
               int a, int b) {
  const int a_stride = task->a_is_fastest ? 1 : pair->b.atom_functions;
  const int b_stride = task->a_is_fastest ? pair->a.atom_functions : 1;
  pab += task->block + pair->a.first_function * a_stride + pair->b.first_function * b_stride;
  double sum = 0;
  for (int j = 0; j < pair->b.functions; ++j) {
    const double b_share = sphi[pair->b.sphi + j * pair->b.sphi_stride + b];
    if (b_share == 0) continue;
    for (int i = 0; i < pair->a.functions; ++i) {
      const double a_share = sphi[pair->a.sphi + i * pair->a.sphi_stride + a];
      if (a_share != 0) sum += a_share * b_share * pab[i * a_stride + j * b_stride];
    }
  }
  return task->weight * sum;
}

void scale_variables(global double* c, int degree, global const Level* level) {
  int3 powers = (int3)(0);
  for (int m = 0; m < monomials(degree); ++m, powers = next_powers(powers)) {
    c[m] *=
        pown(level->scale[0], powers.x) * pown(level->scale[1], powers.y) * pown(level->scale[2], powers.z);
  }
}

int sheared_monomial(Shear shear, int of_target, int of_source, int of_other) {
  int powers[3] = {of_other, of_other, of_other};
  powers[shear.target] = of_target;
  powers[shear.source] = of_source;
  return monomial(powers[0], powers[1], powers[2]);
}

// Horner's shift, in place. Moments take the transposed steps in the opposite order.
void apply_shear(global double* c, int degree, Shear shear, bool to_moments) {
  for (int other = 0; other < degree; ++other) {
    for (int n = 1; n <= degree - other; ++n) {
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

// A work-item for each task, in an order that keeps like tasks together.
kernel void grid_polynomials(global const Task* tasks, global const int* order, int count,
                             global const Primitive* primitives, global const double* sphi,
                             global const Level* levels, global const Term* terms, int term_count, int added,
                             global const double* pab, ulong pab_start, global double* polynomials) {
  if (get_global_id(0) >= count) return;
  global const Task* task = tasks + order[get_global_id(0)];
  const Pair pair = pair_of(task, primitives);
  const int degree = task->degree + added;
  global double* c = polynomials + task->polynomial[added];
  for (int m = 0; m < monomials(degree); ++m) c[m] = 0;

  int3 b_powers = (int3)(pair.b.min_l, 0, 0);
  for (int b = monomials(pair.b.min_l - 1); b < monomials(pair.b.max_l);
       ++b, b_powers = next_powers(b_powers)) {
    int3 a_powers = (int3)(pair.a.min_l, 0, 0);
    for (int a = monomials(pair.a.min_l - 1); a < monomials(pair.a.max_l);
         ++a, a_powers = next_powers(a_powers)) {
      const double p = density(task, &pair, sphi, pab + pab_start, a, b);
      Product product;
      for (int t = 0; t < term_count && p != 0; ++t) {
        form_product(&product, &pair, terms + t, a_powers, b_powers);
        for (int k = 0; k <= product.degree[2]; ++k) {
          for (int j = 0; j <= product.degree[1]; ++j) {
            const double outer = p * product.weight * product.q[2][k] * product.q[1][j];
            for (int i = 0; i <= product.degree[0]; ++i) c[monomial(i, j, k)] += outer * product.q[0][i];
          }
        }
      }
    }
  }

  if (task->sphere != kNoSphere) return;
  global const Level* level = levels + task->level;
  scale_variables(c, degree, level);
  for (int s = 0; s < level->shear_count; ++s) apply_shear(c, degree, level->shears[s], false);
}

double integral_of(const Product* product, global const double* moments) {
  double sum = 0;
  for (int k = 0; k <= product->degree[2]; ++k) {
    for (int j = 0; j <= product->degree[1]; ++j) {
      double inner = 0;
      for (int i = 0; i <= product->degree[0]; ++i) inner += product->q[0][i] * moments[monomial(i, j, k)];
      sum += inner * product->q[1][j] * product->q[2][k];
    }
  }
  return product->weight * sum;
}

// The reverse: from a task's moments to its integrals, and with `with_density` to its kPairResults.
kernel void grid_integrals(global const Task* tasks, global const int* order, int count,
                           global const Primitive* primitives, global const double* sphi,
                           global const Level* levels, global const Term* terms, int term_count, int added,
                           int with_density, global const double* pab, ulong pab_start,
                           global double* moments, global double* integrals, global double* task_results) {
  if (get_global_id(0) >= count) return;
  const int index = order[get_global_id(0)];
  global const Task* task = tasks + index;
  const Pair pair = pair_of(task, primitives);
  moments += task->polynomial[added];
  if (task->sphere == kNoSphere) {
    global const Level* level = levels + task->level;
    for (int s = level->shear_count; s-- > 0;)
      apply_shear(moments, task->degree + added, level->shears[s], true);
    scale_variables(moments, task->degree + added, level);
  }

  double results[kPairResults] = {0};
  integrals += task->integrals;
  int3 b_powers = (int3)(pair.b.min_l, 0, 0);
  for (int b = monomials(pair.b.min_l - 1); b < monomials(pair.b.max_l);
       ++b, b_powers = next_powers(b_powers)) {
    int3 a_powers = (int3)(pair.a.min_l, 0, 0);
    for (int a = monomials(pair.a.min_l - 1); a < monomials(pair.a.max_l);
         ++a, a_powers = next_powers(a_powers)) {
      const double p = with_density ? density(task, &pair, sphi, pab + pab_start, a, b) : 0;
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

// A group for each block. One work-item adds all that an element gets, so the order is fixed.
kernel void grid_blocks(global const Task* tasks, global const BlockRange* blocks,
                        global const Primitive* primitives, global const double* sphi,
                        global const double* integrals, global double* hab, ulong hab_start) {
  const BlockRange block = blocks[get_group_id(0)];
  for (int element = get_local_id(0); element < block.size; element += kLanes) {
    double sum = 0;
    for (global const Task* task = tasks + block.begin; task < tasks + block.end; ++task) {
      global const Primitive *a = primitives + task->a, *b = primitives + task->b;
      const int fastest = task->a_is_fastest ? a->atom_functions : b->atom_functions;
      const int slow = element / fastest, fast = element - slow * fastest;
      const uint i = (task->a_is_fastest ? fast : slow) - a->first_function;
      const uint j = (task->a_is_fastest ? slow : fast) - b->first_function;
      if (i >= (uint)a->functions || j >= (uint)b->functions) continue;
      const int a_begin = monomials(a->min_l - 1), a_count = monomials(a->max_l) - a_begin;
      const int b_begin = monomials(b->min_l - 1), b_count = monomials(b->max_l) - b_begin;
      global const double* a_shares = sphi + a->sphi + i * a->sphi_stride + a_begin;
      global const double* b_shares = sphi + b->sphi + j * b->sphi_stride + b_begin;
      for (int y = 0; y < b_count; ++y) {
        if (b_shares[y] == 0) continue;
        double row = 0;
        for (int x = 0; x < a_count; ++x) row += a_shares[x] * integrals[task->integrals + y * a_count + x];
        sum += b_shares[y] * row;
      }
    }
    hab[hab_start + tasks[block.begin].block + element] += sum;
  }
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
