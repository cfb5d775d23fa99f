#include "transforms.hpp"

#include <complex>
#include <numbers>

#include "pw_sources.hpp"

namespace accord::impl::pw {
namespace {

constexpr size_t kGroupSize = 64;
constexpr size_t kMaxUnrolledRadix = 5;
constexpr cl_uint4 kNoSymmetry = {{1, 1, 1, 0}};

std::vector<size_t> radices_of(size_t n) {
  std::vector<size_t> radices;
  for (; n % 4 == 0; n /= 4) radices.push_back(4);
  for (size_t factor = 2; factor * factor <= n; ++factor) {
    for (; n % factor == 0; n /= factor) radices.push_back(factor);
  }
  if (n > 1) radices.push_back(n);
  return radices;
}

/// The counts of numbers on a real grid's way.
struct Sizes {
  explicit Sizes(const RealGrid& grid)
      : lines(grid.nx * grid.ny),
        points(lines * grid.nz),
        pairs((lines + 1) / 2 * grid.nz),
        halves(lines * (grid.nz / 2 + 1)),
        later_axes{grid.axes > 1 ? grid.ny : 1, grid.axes > 2 ? grid.nx : 1},
        lengths{{cl_uint(later_axes[1]), cl_uint(later_axes[0]), cl_uint(grid.nz), 0}} {}

  size_t lines, points, pairs, halves;
  std::array<size_t, 2> later_axes;  ///< After z. A length of 1 takes no pass.
  cl_uint4 lengths;
};

size_t listed(const Waves* waves, size_t length) { return waves != nullptr ? waves->ngpts : length; }

}  // namespace

void Transforms::start(size_t of_host, size_t between, size_t steps) {
  arrays_[0].reserve(std::max(of_host, between) * sizeof(cl_double2));
  arrays_[1].reserve(between * sizeof(cl_double2));
  current_ = steps % 2;
}

template <class... Arguments>
void Transforms::step(const std::string& name, size_t count, const Arguments&... arguments) {
  Kernel& kernel = work_.kernel(name.c_str(), "", [] { return std::string(sources::kFourier); });
  work_.launch(kernel, WorkSize::covering(count, kGroupSize), arrays_[current_].buffer(),
               arrays_[1 - current_].buffer(), cl_uint(count), arguments...);
  current_ = 1 - current_;
}

void Transforms::upload(const double* in, size_t doubles) {
  staging_.upload(arrays_[current_].pointer(), in, doubles * sizeof(double));
}

void Transforms::download(double* out, size_t doubles) {
  staging_.download(out, arrays_[current_].pointer(), doubles * sizeof(double));
  accord_count("pw transforms", 1);
}

cl_mem Transforms::roots(size_t n) {
  DeviceArray& array = roots_[n];
  if (array.buffer() == nullptr) {
    std::vector<std::complex<double>> values(n);
    for (size_t k = 0; k < n; ++k) values[k] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n);
    work_.upload(array, values);
  }
  return array.buffer();
}

void Transforms::transform_axis(size_t n, size_t numbers, bool forward) {
  std::vector<size_t> radices = radices_of(n);
  if (!forward) std::ranges::reverse(radices);
  size_t done = forward ? 1 : n;
  for (const size_t radix : radices) {
    if (!forward) done /= radix;
    const bool unrolled = radix <= kMaxUnrolledRadix;
    step(unrolled ? text("pw_radix_", radix) : "pw_any_radix", unrolled ? numbers / radix : numbers, roots(n),
         cl_uint(n), cl_uint(done), cl_uint(radix), cl_int{forward});
    if (forward) done *= radix;
  }
}

// With no map, any buffer can stand for it.
void Transforms::gather(double* out, size_t length, cl_uint4 lengths, const Waves* waves) {
  step("pw_gather", listed(waves, length), lengths,
       waves != nullptr ? maps_.for_gather(*waves, length) : roots(1), cl_int{waves != nullptr},
       waves != nullptr ? waves->scale : 1.0);
  download(out, 2 * listed(waves, length));
}

void Transforms::scatter(size_t length, size_t kept, cl_uint4 lengths, const Waves* waves, bool real) {
  step("pw_scatter", kept, lengths, waves != nullptr ? maps_.for_scatter(*waves, length) : roots(1),
       cl_int{waves != nullptr}, waves != nullptr ? waves->scale : 1.0, cl_int{real});
}

void Transforms::forward(const double* in, double* out, const RealGrid& grid, const Waves* waves) {
  const Sizes sizes(grid);
  size_t steps = 3 + radices_of(grid.nz).size();
  for (const size_t n : sizes.later_axes) steps += radices_of(n).size();
  start(listed(waves, sizes.points), std::max(sizes.pairs, sizes.halves), steps);
  upload(in, sizes.points);
  step("pw_pair_lines", sizes.pairs, cl_uint(sizes.lines), cl_uint(grid.nz));
  transform_axis(grid.nz, sizes.pairs, true);
  step("pw_split_spectra", sizes.halves, cl_uint(sizes.lines), cl_uint(grid.nz));
  for (const size_t n : sizes.later_axes) transform_axis(n, sizes.halves, true);
  gather(out, sizes.points, sizes.lengths, waves);
}

void Transforms::backward(const double* in, double* out, const RealGrid& grid, const Waves* waves) {
  const Sizes sizes(grid);
  start(listed(waves, sizes.points), std::max(sizes.pairs, sizes.halves), 0);
  upload(in, 2 * listed(waves, sizes.points));
  scatter(sizes.points, sizes.halves, sizes.lengths, waves, true);
  for (const size_t n : {sizes.later_axes[1], sizes.later_axes[0]}) transform_axis(n, sizes.halves, false);
  step("pw_join_spectra", sizes.pairs, cl_uint(sizes.lines), cl_uint(grid.nz));
  transform_axis(grid.nz, sizes.pairs, false);
  step("pw_unpair_lines", sizes.points, cl_uint(sizes.lines), cl_uint(grid.nz));
  download(out, sizes.points);
}

void Transforms::forward(const double* in, double* out, size_t n, size_t lines, const Waves* waves) {
  start(0, n * lines, 0);
  upload(in, 2 * n * lines);
  transform_axis(n, n * lines, true);
  waves != nullptr ? gather(out, n * lines, kNoSymmetry, waves) : download(out, 2 * n * lines);
}

void Transforms::backward(const double* in, double* out, size_t n, size_t lines, const Waves* waves) {
  start(0, n * lines, 0);
  upload(in, 2 * listed(waves, n * lines));
  if (waves != nullptr) scatter(n * lines, n * lines, kNoSymmetry, waves, false);
  transform_axis(n, n * lines, false);
  download(out, 2 * n * lines);
}

}  // namespace accord::impl::pw
