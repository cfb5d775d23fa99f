#include "grids/rig.hpp"

#include <algorithm>
#include <cmath>

namespace accord::grids {

Buffer::Buffer(const GridCalls& calls, size_t count)
    : offload_buffer{count * sizeof(double), nullptr, nullptr}, calls_(calls), count_(count) {
  calls.allocate_host(reinterpret_cast<void**>(&host_buffer), size);
  calls.allocate_device(reinterpret_cast<void**>(&device_buffer), size);
}

Buffer::~Buffer() {
  calls_.free_device(device_buffer);
  calls_.free_host(host_buffer);
}

void Buffer::set(const std::vector<double>& values) { std::ranges::copy(values, host_buffer); }

void Buffer::spoil() { std::ranges::fill(values(), NAN); }

Rig::Rig(GridCalls calls, Problem tasks, void* earlier)
    : calls_(std::move(calls)),
      arguments_(std::move(tasks)),
      pab(calls_, problem.matrix_size),
      hab(calls_, problem.matrix_size),
      list(earlier) {
  call_create();
  std::mt19937_64 random(problem.tasks.size());
  pab.set(density = random_values(problem.matrix_size, random));
  for (const GridLayout& level : problem.levels) {
    grids.push_back(&levels.emplace_back(calls_, level.size()));
    levels.back().set(potential.emplace_back(random_values(level.size(), random)));
  }
}

Rig::~Rig() {
  if (list != nullptr) calls_.free(list);
}

void Rig::call_collocate(grid_func function) {
  calls_.collocate(list, function, static_cast<int>(grids.size()), &pab, grids.data());
}

void Rig::call_integrate(bool tau, double* forces, double* virial) {
  calls_.integrate(list, tau, static_cast<int>(grids.size()),
                   forces != nullptr || virial != nullptr ? &pab : nullptr,
                   const_cast<const offload_buffer**>(grids.data()), &hab, forces, virial);
}

Grids Rig::collocate(grid_func function) {
  pab.set(density);
  for (Buffer& level : levels) level.spoil();
  call_collocate(function);
  Grids results;
  for (const Buffer& level : levels) results.push_back(level.get());
  return results;
}

Integrals Rig::integrate(bool tau, bool forces, bool virial) {
  pab.set(density);
  for (size_t i = 0; i < levels.size(); ++i) levels[i].set(potential[i]);
  hab.spoil();
  Integrals results{{},
                    std::vector<double>(forces ? 3 * problem.positions.size() : 0, NAN),
                    std::vector<double>(virial ? 9 : 0, NAN)};
  call_integrate(tau, forces ? results.forces.data() : nullptr, virial ? results.virial.data() : nullptr);
  results.hab = hab.get();
  return results;
}

}  // namespace accord::grids
