// <accord/pw.h>
#include <accord/pw.h>

#include <climits>

#include "transforms.hpp"

using namespace accord::impl;
using pw::Waves;

namespace {

enum class Direction { forward, backward };

/// Made by the first transform, so that a run which has none needs no device. Exit does not destroy it, since
/// the driver may be gone by then.
std::unique_ptr<pw::Transforms>& transforms() {
  static auto& known = *new std::unique_ptr<pw::Transforms>;
  return known;
}

size_t checked_size(const char* name, int value) {
  if (value < 0) throw Error(text(name, " is ", value));
  return value;
}

/// `shape` is a real grid, or the length and the number of complex lines.
template <class... Shape>
void run_transform(Direction direction, const double* in, double* out, double numbers, const Waves* waves,
                   const Shape&... shape) {
  if (numbers == 0 || (waves != nullptr && checked_size("ngpts", waves->ngpts) == 0)) return;
  if (numbers > INT_MAX) throw Error(text("the array has more than ", INT_MAX, " numbers"));
  if (waves != nullptr) {
    output(waves->map, "map");
    if (waves->nmaps != 1 && waves->nmaps != 2) throw Error(text("nmaps is ", waves->nmaps, ", not 1 or 2"));
    if (waves->ngpts > numbers)
      throw Error(text("ngpts is ", waves->ngpts, ", but the array has ", size_t(numbers), " numbers"));
  }
  output(in, "in");
  output(out, "out");
  if (!transforms() || !transforms()->is_on_active_device())
    transforms() = std::make_unique<pw::Transforms>();
  direction == Direction::forward ? transforms()->forward(in, out, shape..., waves)
                                  : transforms()->backward(in, out, shape..., waves);
}

void of_real_grid(const char* function, Direction direction, const double* in, double* out, const int* npts,
                  int axes, const Waves* waves = nullptr) {
  or_abort(function, [&] {
    const pw::RealGrid grid{checked_size("npts[0]", output(npts, "npts")), checked_size("npts[1]", npts[1]),
                            checked_size("npts[2]", npts[2]), axes};
    run_transform(direction, in, out, double(grid.nx) * double(grid.ny) * double(grid.nz), waves, grid);
  });
}

void of_lines(const char* function, Direction direction, const double* in, double* out, const int* n, int m,
              const Waves* waves = nullptr) {
  or_abort(function, [&] {
    const size_t length = checked_size("the length", output(n, "npts"));
    const size_t lines = checked_size("the number of lines", m);
    run_transform(direction, in, out, double(length) * double(lines), waves, length, lines);
  });
}

}  // namespace

void pw_gpu_init() {}

void pw_gpu_finalize() {
  or_abort(__func__, [] { transforms().reset(); });
}

void pw_gpu_cfffg(const double* in, double* out, const int* map, const int* npts, int ngpts, double scale) {
  const Waves waves{map, ngpts, 1, scale};
  of_real_grid(__func__, Direction::forward, in, out, npts, 3, &waves);
}

void pw_gpu_sfffc(const double* in, double* out, const int* map, const int* npts, int ngpts, int nmaps,
                  double scale) {
  const Waves waves{map, ngpts, nmaps, scale};
  of_real_grid(__func__, Direction::backward, in, out, npts, 3, &waves);
}

void pw_gpu_cff(const double* in, double* out, const int* npts) {
  of_real_grid(__func__, Direction::forward, in, out, npts, 2);
}

void pw_gpu_ffc(const double* in, double* out, const int* npts) {
  of_real_grid(__func__, Direction::backward, in, out, npts, 2);
}

void pw_gpu_cf(const double* in, double* out, const int* npts) {
  of_real_grid(__func__, Direction::forward, in, out, npts, 1);
}

void pw_gpu_fc(const double* in, double* out, const int* npts) {
  of_real_grid(__func__, Direction::backward, in, out, npts, 1);
}

void pw_gpu_f(const double* in, double* out, int dir, int n, int m) {
  of_lines(__func__, dir > 0 ? Direction::forward : Direction::backward, in, out, &n, m);
}

void pw_gpu_fg(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts,
               double scale) {
  const Waves waves{map, ngpts, 1, scale};
  of_lines(__func__, Direction::forward, in, out, npts, mmax, &waves);
}

void pw_gpu_sf(const double* in, double* out, const int* map, const int* npts, int mmax, int ngpts, int nmaps,
               double scale) {
  const Waves waves{map, ngpts, nmaps, scale};
  of_lines(__func__, Direction::backward, in, out, npts, mmax, &waves);
}

// The file that the stand-in compiles into CP2K has the first names itself, and calls these.
#define SECOND_NAME(name) \
  extern "C"              \
      [[gnu::alias("pw_gpu_" #name), gnu::visibility("default")]] decltype(pw_gpu_##name) accord_pw_##name;
SECOND_NAME(finalize)
SECOND_NAME(cfffg)
SECOND_NAME(sfffc)
SECOND_NAME(cff)
SECOND_NAME(ffc)
SECOND_NAME(cf)
SECOND_NAME(fc)
SECOND_NAME(f)
SECOND_NAME(fg)
SECOND_NAME(sf)
