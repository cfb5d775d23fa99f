// A list of tasks on the device, and the two calls on it.
#pragma once

#include <optional>

#include "../device_work.hpp"
#include "part.hpp"

namespace accord::impl::grid {

class TaskList {
 public:
  /// Replaces the tasks. The input must be valid.
  void assign(const Input& input);
  bool is_on_active_device() const { return work_.is_on_active_device(); }

  void collocate(int function, const offload_buffer* pab, std::span<const offload_buffer* const> grids);
  void integrate(bool tau, const offload_buffer* pab, std::span<const offload_buffer* const> grids,
                 const offload_buffer* hab, double* forces, double* virial);

 private:
  struct PartArrays {
    DeviceArray tasks, order, blocks, run_starts, images, ranges, tiles;
  };

  void upload_part(const Part& part, PartArrays& arrays);
  /// The part's arrays, uploaded now if the parts take turns.
  PartArrays& arrays_of(size_t part);
  void check_call(std::span<const offload_buffer* const> grids) const;
  size_t grid_bytes(size_t level) const;
  Kernel& polynomial_kernel(const char* name);
  Kernel& collocate_kernel(const char* name, int added);
  double* device_grid(size_t level) const;
  void integrate_moments(const Part& part, PartArrays& arrays, int added);
  void add_pair_results(const Part& part, PartArrays& arrays, double* forces, double* virial);

  DeviceWork work_;
  std::vector<Level> levels_;
  std::vector<Part> parts_;
  std::vector<PartArrays> arrays_;  ///< One for each part, or one for all if they do not fit.
  size_t matrix_bytes_ = 0;
  int atoms_ = 0, max_degree_ = 0;
  bool rounded_spheres_ = false, true_spheres_ = false;

  DeviceArray device_levels_, primitives_, sphi_, spheres_, terms_;
  DeviceArray grids_;  ///< All levels in one buffer, so that one launch serves them.
  DeviceArray coefficients_, sums_, task_results_, run_results_;  ///< Scratch, for one part at a time.
};

}  // namespace accord::impl::grid
