// A problem on a backend's grid functions, with its buffers.
#pragma once

#include <accord/offload.h>

#include <deque>

#include "grids/model.hpp"

namespace accord::grids {

struct GridCalls {
  std::function<decltype(grid_gpu_create_task_list)> create;
  std::function<decltype(grid_gpu_free_task_list)> free;
  std::function<decltype(grid_gpu_collocate_task_list)> collocate;
  std::function<decltype(grid_gpu_integrate_task_list)> integrate;
  std::function<void(void**, size_t)> allocate_host, allocate_device;
  std::function<void(void*)> free_host, free_device;
};

/// FIND(name) gives something that calls the backend's function of that name.
#define ACCORD_GRID_CALLS(FIND)                                                                         \
  accord::grids::GridCalls {                                                                            \
    FIND(grid_gpu_create_task_list), FIND(grid_gpu_free_task_list), FIND(grid_gpu_collocate_task_list), \
        FIND(grid_gpu_integrate_task_list), FIND(offloadMallocHost), FIND(offloadMalloc),               \
        FIND(offloadFreeHost), FIND(offloadFree)                                                        \
  }

class Buffer : public offload_buffer {
 public:
  Buffer(const GridCalls& calls, size_t count);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::span<double> values() const { return {host_buffer, count_}; }
  void set(const std::vector<double>& values);
  /// So that a result which is not written, or only added to, shows.
  void spoil();
  std::vector<double> get() const { return {host_buffer, host_buffer + count_}; }

 private:
  const GridCalls& calls_;
  size_t count_;
};

class Rig {
  GridCalls calls_;
  ListArguments arguments_;

 public:
  /// Makes the list, and random inputs. `earlier` is a list to reuse.
  Rig(GridCalls calls, Problem tasks, void* earlier = nullptr);
  ~Rig();

  /// These hand the backend `density` and `potential`, and return its results.
  Grids collocate(grid_func function);
  Integrals integrate(bool tau, bool forces, bool virial);

  void clear_arguments() { arguments_.clear(); }

  /// These only call, with whatever the buffers hold.
  void call_create() { arguments_.call(calls_.create, &list); }
  void call_collocate(grid_func function);
  void call_integrate(bool tau, double* forces, double* virial);

  const Problem& problem = arguments_.problem();
  Buffer pab, hab;
  std::deque<Buffer> levels;
  std::vector<offload_buffer*> grids;
  void* list;
  std::vector<double> density;
  Grids potential;
};

}  // namespace accord::grids
