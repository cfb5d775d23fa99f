// A list of tasks on the device, and the two calls on it.
#pragma once

#include "../staging.hpp"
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
    DeviceArray tasks, order, blocks, run_starts, images, image_starts, shares, tiles;
  };

  void upload_part(const Part& part, PartArrays& arrays);
  /// The part's arrays, uploaded now if the parts take turns.
  PartArrays& arrays_of(size_t part);
  void check_call(std::span<const offload_buffer* const> grids) const;
  size_t grid_bytes(size_t level) const;
  Kernel& sum_kernel(const char* name);
  Kernel& class_kernel(const char* name, bool collocates, const TaskClass& like, int added);
  double* device_grid(size_t level) const;
  void form_densities(const Part& part, PartArrays& arrays, const offload_buffer* pab);
  void form_blocks(const Part& part, PartArrays& arrays, const offload_buffer* hab, size_t next_block);
  void integrate_moments(const Part& part, PartArrays& arrays, int added);
  void fetch_pair_results(const Part& part, PartArrays& arrays, double* results);
  void add_pair_results(const double* results, double* forces, double* virial) const;

  DeviceWork work_;
  Staging staging_{work_.stream()};
  SideStream uploads_{work_.stream()}, downloads_{work_.stream()};  ///< For the matrices, chunk by chunk.
  PartMaker part_maker_;
  std::vector<Level> levels_;
  std::vector<Part> parts_;
  std::vector<PartArrays> arrays_;  ///< One for each part, or one for all if they do not fit.
  size_t matrix_bytes_ = 0;
  size_t uploaded_ = 0, downloaded_ = 0;  ///< The doubles of pab and of hab that this call has dealt with.
  int atoms_ = 0;

  DeviceArray device_levels_, primitives_, sphi_, spheres_, terms_;
  DeviceArray grids_;  ///< All levels in one buffer, so that one launch serves them.
  DeviceArray coefficients_, cartesian_, sums_, task_results_,
      run_results_;  ///< Scratch, for one part at a time.
  PinnedArray pair_results_;
};

}  // namespace accord::impl::grid
