// A problem on a backend's grid functions, with its buffers.
#pragma once

#include <accord/offload.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "grids/model.hpp"

namespace accord::grids {

class Buffer : public offload_buffer {
 public:
  explicit Buffer(size_t count) : offload_buffer{count * sizeof(double), nullptr, nullptr} {
    offloadMallocHost(reinterpret_cast<void**>(&host_buffer), size);
    // An interior pointer, as a pool may hand out.
    offloadMalloc(&memory_, size + sizeof(double));
    device_buffer = static_cast<double*>(memory_) + 1;
  }
  ~Buffer() {
    offloadFree(memory_);
    offloadFreeHost(host_buffer);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  void set(const std::vector<double>& values) { std::ranges::copy(values, host_buffer); }
  void spoil() { std::fill_n(host_buffer, size / sizeof(double), NAN); }
  std::vector<double> get() const { return {host_buffer, host_buffer + size / sizeof(double)}; }

 private:
  void* memory_ = nullptr;
};

class Rig {
 public:
  /// `earlier` is a list to reuse.
  explicit Rig(const Problem& tasks, void* earlier = nullptr)
      : problem(tasks), pab(tasks.matrix_size), hab(tasks.matrix_size), list(earlier) {
    ListArguments(problem).call(grid_gpu_create_task_list, &list);
    std::mt19937_64 random(problem.tasks.size());
    pab.set(density = random_values(problem.matrix_size, random));
    for (const GridLayout& level : problem.levels) {
      potential.push_back(random_values(level.size(), random));
      grids.push_back(&buffers_.emplace_back(level.size()));
    }
  }
  ~Rig() { grid_gpu_free_task_list(list); }

  Grids collocate(grid_func function) {
    for (Buffer& grid : buffers_) grid.spoil();
    grid_gpu_collocate_task_list(list, function, static_cast<int>(grids.size()), &pab, grids.data());
    Grids results;
    for (const Buffer& grid : buffers_) results.push_back(grid.get());
    return results;
  }

  Integrals integrate(bool tau, bool forces, bool virial) {
    for (size_t i = 0; i < buffers_.size(); ++i) buffers_[i].set(potential[i]);
    hab.spoil();
    Integrals results{{},
                      std::vector<double>(forces ? 3 * problem.positions.size() : 0, NAN),
                      std::vector<double>(virial ? 9 : 0, NAN)};
    grid_gpu_integrate_task_list(list, tau, static_cast<int>(grids.size()), forces || virial ? &pab : nullptr,
                                 const_cast<const offload_buffer**>(grids.data()), &hab,
                                 forces ? results.forces.data() : nullptr,
                                 virial ? results.virial.data() : nullptr);
    results.hab = hab.get();
    return results;
  }

  Problem problem;
  Buffer pab, hab;
  void* list;
  std::vector<offload_buffer*> grids;
  std::vector<double> density;
  Grids potential;

 private:
  std::deque<Buffer> buffers_;
};

}  // namespace accord::grids
