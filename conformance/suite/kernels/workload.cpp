#include "kernels/workload.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <cstring>
#include <map>

namespace accord::check {
namespace {

constexpr int kInputBlocks = 7;
constexpr double kGuardValue = -77;

bool is_single(libsmm_acc_data_t type) { return type == dbcsr_type_real_4 || type == dbcsr_type_complex_4; }

// Whole doubles have more digits than a float, so that computing in single precision shows. Some values are
// zero, since kernels have skipped work on seeing one.
double draw_value(Random& random, const WorkloadPlan& plan) {
  if (!plan.exact) return std::ldexp(static_cast<double>(random.next() >> 11), -52) - 1;
  const int limit = is_single(plan.type) ? 7 : 8191;
  return random.below(8) == 0 ? 0 : static_cast<double>(random.below(2 * limit + 1)) - limit;
}

// Appends a gap of odd or even length and then a block, and returns the block's offset.
int append_block(Values& values, int elements, double gap, Random& random, const WorkloadPlan& plan) {
  const int parts = parts_of(plan.type);
  if (!values.empty()) values.insert(values.end(), parts * random.below(4), gap);
  const int offset = static_cast<int>(values.size()) / parts;
  for (int i = 0; i < parts * elements; ++i) values.push_back(draw_value(random, plan));
  return offset;
}

}  // namespace

int parts_of(libsmm_acc_data_t type) {
  return type == dbcsr_type_complex_4 || type == dbcsr_type_complex_8 ? 2 : 1;
}

std::size_t size_of(libsmm_acc_data_t type) {
  return parts_of(type) * (is_single(type) ? sizeof(float) : sizeof(double));
}

Bytes encode(const Values& values, libsmm_acc_data_t type) {
  Bytes bytes(values.size() * size_of(type) / parts_of(type));
  const std::vector<float> singles(values.begin(), is_single(type) ? values.end() : values.begin());
  std::memcpy(bytes.data(), is_single(type) ? static_cast<const void*>(singles.data()) : values.data(),
              bytes.size());
  return bytes;
}

Values decode(const Bytes& bytes, libsmm_acc_data_t type) {
  const auto as = [&](auto zero) {
    std::vector<decltype(zero)> numbers(bytes.size() / sizeof zero);
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return Values(numbers.begin(), numbers.end());
  };
  return is_single(type) ? as(0.0F) : as(0.0);
}

Values transposed(Values values, const std::vector<Block>& blocks, int parts) {
  const Values old = values;
  for (const Block& block : blocks) {
    for (int row = 0; row < block.rows; ++row) {
      for (int column = 0; column < block.columns; ++column) {
        std::copy_n(&old[parts * (block.offset + row + column * block.rows)], parts,
                    &values[parts * (block.offset + column + row * block.columns)]);
      }
    }
  }
  return values;
}

Workload::Workload(std::uint64_t seed, const WorkloadPlan& plan, std::uint64_t number) : plan(plan) {
  Random random(Random(seed).next() + number);
  std::vector<std::vector<int>> a_offsets;
  // Shapes that differ only in k share their C blocks. Each has its offset and its number.
  std::map<std::pair<int, int>, std::vector<std::pair<int, int>>> c_blocks;
  int c_count = 0;
  for (const Shape& shape : plan.shapes) {
    a_offsets.emplace_back();

    for (int i = 0; i < kInputBlocks; ++i) {
      a_offsets.back().push_back(append_block(a, shape.m * shape.k, plan.gap, random, plan));
      b_blocks.push_back({append_block(b, shape.k * shape.n, plan.gap, random, plan), shape.k, shape.n});
    }
    auto& blocks = c_blocks[{shape.m, shape.n}];
    while (static_cast<int>(blocks.size()) < plan.c_blocks)
      blocks.emplace_back(append_block(c, shape.m * shape.n, kGuardValue, random, plan), c_count++);
  }
  c.insert(c.end(), 256, kGuardValue);

  for (int entry = 0; entry < plan.entries; ++entry) {
    const std::size_t kind =
        entry < static_cast<int>(plan.shapes.size()) ? entry : random.below(plan.shapes.size());
    const Shape& shape = plan.shapes[kind];
    const auto [c_offset, c_number] = c_blocks[{shape.m, shape.n}][random.below(plan.c_blocks)];
    products.push_back({shape, a_offsets[kind][random.below(kInputBlocks)],
                        b_blocks[kind * kInputBlocks + random.below(kInputBlocks)].offset, c_offset,
                        c_number});
  }
}

std::string WorkloadPlan::kind() const {
  const char* name = std::array{"float", "double", "float complex", "double complex"}[type / 2];
  return (shapes.size() == 1 ? shapes[0].text() : "mixed") + " " + name;
}

std::string WorkloadPlan::text() const { return fmt::format("{} entries of {}", entries, kind()); }

void Workload::accumulate(Values& sums, double scale, bool magnitudes) const {
  // A long stack repeats few products, so each is computed once.
  std::map<std::array<int, 3>, std::pair<Product, int>> repeats;
  for (const Product& p : products) ++repeats.try_emplace({p.a, p.b, p.c}, p, 0).first->second.second;

  const int parts = parts_of(plan.type);
  for (const auto& entry : repeats) {
    const Product& product = entry.second.first;
    const double factor = scale * entry.second.second;
    const auto [m, n, k] = product.shape;
    for (int j = 0; j < n; ++j) {
      double* column = &sums[parts * (product.c + j * m)];
      for (int l = 0; l < k; ++l) {
        const double* x = &a[parts * (product.a + l * m)];
        const double* y = &b[parts * (product.b + l + j * k)];
        if (parts == 1) {
          for (int i = 0; i < m; ++i)
            column[i] += magnitudes ? std::abs(factor * x[i] * *y) : factor * x[i] * *y;
        }
        for (int i = 0; parts == 2 && i < 2 * m; i += 2) {
          column[i] += factor * (x[i] * y[0] - x[i + 1] * y[1]);
          column[i + 1] += factor * (x[i] * y[1] + x[i + 1] * y[0]);
        }
      }
    }
  }
}

Values Workload::expected(int launches) const {
  Values sums = c;
  if (launches > 0) accumulate(sums, plan.alpha * launches, false);
  return sums;
}

std::string Workload::place_of(std::size_t element) const {
  for (const Product& product : products) {
    const int index = static_cast<int>(element) - product.c;
    if (index < 0 || index >= product.shape.m * product.shape.n) continue;
    return fmt::format("C({}, {}) of the {} block at offset {}", index % product.shape.m,
                       index / product.shape.m, product.shape.text(), product.c);
  }
  return fmt::format("element {} of C, which no entry names,", element);
}

std::optional<std::string> Workload::difference(const Values& result, int launches) const {
  const Values wanted = expected(launches);
  // A sum of N terms in any order, fused or not, is off by at most N u times the sum of their magnitudes,
  // to first order (u = DBL_EPSILON / 2). The host's own sum is too, hence twice that.
  Values bound(c.size());
  if (!plan.exact) {
    std::transform(c.begin(), c.end(), bound.begin(), [](double x) { return std::abs(x); });
    accumulate(bound, plan.alpha * launches, true);
    Values terms(c.size(), 4);
    for (const Product& p : products) {
      for (int i = 0; i < p.shape.m * p.shape.n; ++i) terms[p.c + i] += launches * (p.shape.k + 1);
    }
    for (std::size_t i = 0; i < c.size(); ++i) bound[i] *= terms[i] * DBL_EPSILON;
  }

  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < c.size(); ++i) {
    const bool same = result[i] == wanted[i] || (std::isnan(result[i]) && std::isnan(wanted[i]));
    if (!same && !(std::abs(result[i] - wanted[i]) <= bound[i])) wrong.push_back(i);
  }
  if (wrong.empty()) return std::nullopt;
  const std::size_t i = wrong.front();
  return fmt::format("{} is {}, expected {}{} ({} of {} differ)", place_of(i / parts_of(plan.type)),
                     result[i], wanted[i], plan.exact ? "" : fmt::format(" within {:.1e}", bound[i]),
                     wrong.size(), c.size());
}

}  // namespace accord::check
