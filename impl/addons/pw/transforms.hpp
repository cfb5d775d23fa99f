// The steps of <accord/pw.h> on one device. All sizes are positive and valid.
#pragma once

#include "../staging.hpp"
#include "maps.hpp"

namespace accord::impl::pw {

/// A real grid, and how many of the axes z, y and x are transformed.
struct RealGrid {
  size_t nx, ny, nz;
  int axes;
};

class Transforms {
 public:
  bool is_on_active_device() const { return work_.is_on_active_device(); }

  // Without waves, the whole spectrum comes or goes.
  void forward(const double* in, double* out, const RealGrid& grid, const Waves* waves);
  void backward(const double* in, double* out, const RealGrid& grid, const Waves* waves);
  void forward(const double* in, double* out, size_t n, size_t lines, const Waves* waves);
  void backward(const double* in, double* out, size_t n, size_t lines, const Waves* waves);

 private:
  /// Makes room for so many complex numbers, and begins a call whose data passes through `steps` kernels.
  /// The host's complex numbers, which are the most, are thus always in the first array.
  void start(size_t of_host, size_t between, size_t steps);
  /// Runs a kernel with a work-item for each of `count`, from the array that has the data to the other.
  template <class... Arguments>
  void step(const std::string& name, size_t count, const Arguments&... arguments);
  void transform_axis(size_t n, size_t numbers, bool forward);
  void gather(double* out, size_t length, cl_uint4 lengths, const Waves* waves);
  void scatter(size_t length, size_t kept, cl_uint4 lengths, const Waves* waves, bool real);
  void upload(const double* in, size_t doubles);
  void download(double* out, size_t doubles);
  cl_mem roots(size_t n);

  DeviceWork work_;
  Staging staging_{work_.stream()};
  Maps maps_{work_};
  std::map<size_t, DeviceArray> roots_;
  std::array<DeviceArray, 2> arrays_;
  size_t current_ = 0;
};

}  // namespace accord::impl::pw
