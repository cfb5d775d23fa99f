// Collocate and integrate on a list: which kernels run, and which transfers beside them.
#include <cstring>
#include <utility>

#include "grid_sources.hpp"
#include "task_list.hpp"
#include "terms.hpp"

namespace accord::impl::grid {
namespace {

WorkSize one_each(size_t items) { return WorkSize::covering(items, size_t{kLanes}); }

void check_buffer(const offload_buffer* buffer, size_t bytes, const std::string& name) {
  if (buffer == nullptr) throw Error(name + " is NULL");
  if (buffer->size < bytes)
    throw Error(text(name, " has ", buffer->size, " bytes, but the list needs ", bytes));
  if (bytes > 0 && (buffer->host_buffer == nullptr || buffer->device_buffer == nullptr)) {
    throw Error(name + " lacks its host or its device side");
  }
}

}  // namespace

size_t TaskList::grid_bytes(size_t level) const { return sizeof(double) * point_count(levels_[level]); }

double* TaskList::device_grid(size_t level) const {
  return static_cast<double*>(grids_.pointer()) + levels_[level].start;
}

void TaskList::check_call(std::span<const offload_buffer* const> grids) const {
  if (!is_on_active_device()) throw Error("the list was made on another device than the active one");
  if (grids.size() != levels_.size())
    throw Error(text("nlevels is ", grids.size(), ", but the list has ", levels_.size()));
  for (size_t i = 0; i < grids.size(); ++i)
    check_buffer(grids[i], grid_bytes(i), text("the grid of level ", i + 1));
}

Kernel& TaskList::sum_kernel(const char* name) {
  return work_.kernel(name, "", [] { return text(sources::kRecords, sources::kGaussians, sources::kSums); });
}

/// A class has one program for collocate and one for integrate, to which steepness is nothing.
Kernel& TaskList::class_kernel(const char* name, bool collocates, const TaskClass& like, int added) {
  const SphereKind kind = collocates ? like.kind : std::min(like.kind, kTrue);
  return work_.kernel(
      name, text("-DDEGREE=", like.degree + added, " -DKIND=", kind, " -DCOLLOCATE=", collocates), [=] {
        return text(sources::kRecords, sources::kGaussians, sources::kPolynomials,
                    collocates ? text(sources::kVisits, sources::kCollocate) : sources::kIntegrate);
      });
}

void TaskList::form_densities(const Part& part, PartArrays& arrays, const offload_buffer* pab) {
  const DeviceDoubles density(pab->device_buffer);
  for (const Chunk& chunk : part.chunks) {
    // A block that two parts share comes with the first.
    const size_t begin = std::max(chunk.begin, uploaded_);
    uploaded_ = std::max(chunk.end, uploaded_);
    offloadMemcpyAsyncHtoD(pab->device_buffer + begin, pab->host_buffer + begin,
                           (uploaded_ - begin) * sizeof(double), uploads_.stream());
    uploads_.precede_main();
    work_.launch(sum_kernel("grid_densities"), one_each(size_t(chunk.tasks) * kDensityLanes),
                 arrays.tasks.buffer(), chunk.first_task, chunk.tasks, primitives_.buffer(), sphi_.buffer(),
                 density.buffer, density.start, cartesian_.buffer());
  }
}

/// Returns once the downloads are under way. `next_block` is that of the next part, which may add to it.
void TaskList::form_blocks(const Part& part, PartArrays& arrays, const offload_buffer* hab,
                           size_t next_block) {
  const DeviceDoubles matrix(hab->device_buffer);
  for (const Chunk& chunk : part.chunks) {
    if (chunk.ranges > 0) {
      work_.launch(sum_kernel("grid_blocks"), WorkSize::of_groups(chunk.ranges, kLanes),
                   arrays.tasks.buffer(), arrays.blocks.buffer(), chunk.first_range, primitives_.buffer(),
                   sphi_.buffer(), cartesian_.buffer(), matrix.buffer, matrix.start);
    }
    const size_t begin = std::exchange(downloaded_, &chunk == &part.chunks.back() ? next_block : chunk.end);
    downloads_.follow_main();
    offloadMemcpyAsyncDtoH(hab->host_buffer + begin, hab->device_buffer + begin,
                           (downloaded_ - begin) * sizeof(double), downloads_.stream());
  }
}

void TaskList::collocate(int function, const offload_buffer* pab,
                         std::span<const offload_buffer* const> grids) {
  const std::vector<Term> terms = collocate_terms(function);
  const int added = added_degree(terms);
  check_call(grids);
  check_buffer(pab, matrix_bytes_, "pab");
  work_.upload(terms_, terms);
  uploaded_ = 0;
  for (size_t i = 0; i < grids.size(); ++i)
    offloadMemsetAsync(device_grid(i), 0, grid_bytes(i), work_.stream());

  for (size_t p = 0; p < parts_.size(); ++p) {
    const Part& part = parts_[p];
    if (part.shares.empty() || matrix_bytes_ == 0) continue;
    PartArrays& arrays = arrays_of(p);
    cartesian_.reserve(part.integrals * sizeof(double));
    coefficients_.reserve(part.coefficients[added] * sizeof(double));
    sums_.reserve(part.shares.size() * kTilePoints * sizeof(double));
    form_densities(part, arrays, pab);
    for (size_t i = 0; i < part.classes.size(); ++i) {
      const TaskClass& like = part.classes[i];
      work_.launch(class_kernel("grid_polynomials", true, like, added), one_each(like.count),
                   arrays.tasks.buffer(), arrays.order.buffer(), like.first, like.count, primitives_.buffer(),
                   device_levels_.buffer(), terms_.buffer(), cl_int(terms.size()), added, cartesian_.buffer(),
                   coefficients_.buffer());
      work_.launch(class_kernel("grid_collocate", true, like, added),
                   WorkSize::of_groups(part.shares.size(), kLanes), arrays.shares.buffer(),
                   arrays.image_starts.buffer(), cl_int(i * part.regions), arrays.images.buffer(),
                   arrays.tasks.buffer(), device_levels_.buffer(), spheres_.buffer(), coefficients_.buffer(),
                   added, cl_int{i == 0}, sums_.buffer());
    }
    work_.launch(sum_kernel("grid_sum_tiles"), one_each(part.tiles.size() * kTilePoints),
                 arrays.tiles.buffer(), arrays.shares.buffer(), device_levels_.buffer(), sums_.buffer(),
                 grids_.buffer());
    accord_count("grid tasks", static_cast<long long>(part.tasks.size()));
  }
  for (size_t i = 0; i < grids.size(); ++i) {
    offloadMemcpyAsyncDtoH(grids[i]->host_buffer, device_grid(i), grid_bytes(i), work_.stream());
  }
  offloadStreamSynchronize(work_.stream());
}

void TaskList::integrate_moments(const Part& part, PartArrays& arrays, int added) {
  coefficients_.reserve(part.coefficients[added] * sizeof(double));
  for (const TaskClass& like : part.classes) {
    work_.launch(class_kernel("grid_integrate", false, like, added), WorkSize::of_groups(like.count, kLanes),
                 arrays.tasks.buffer(), arrays.order.buffer(), like.first, device_levels_.buffer(),
                 spheres_.buffer(), grids_.buffer(), added, coefficients_.buffer());
  }
}

void TaskList::fetch_pair_results(const Part& part, PartArrays& arrays, double* results) {
  const size_t count = part.run_atoms.size() * kPairResults;
  run_results_.reserve(count * sizeof(double));
  work_.launch(sum_kernel("grid_pair_sums"), one_each(count), arrays.run_starts.buffer(),
               cl_int(part.run_atoms.size()), task_results_.buffer(), run_results_.buffer());
  offloadMemcpyAsyncDtoH(results, run_results_.pointer(), count * sizeof(double), work_.stream());
}

void TaskList::add_pair_results(const double* results, double* forces, double* virial) const {
  for (const Part& part : parts_) {
    for (const std::array<int, 2>& atoms : part.run_atoms) {
      for (int i = 0; i < 6 && forces != nullptr; ++i) forces[3 * size_t(atoms[i / 3]) + i % 3] += results[i];
      for (int i = 0; i < 9 && virial != nullptr; ++i) virial[i] += results[6 + i];
      results += kPairResults;
    }
  }
}

void TaskList::integrate(bool tau, const offload_buffer* pab, std::span<const offload_buffer* const> grids,
                         const offload_buffer* hab, double* forces, double* virial) {
  const std::vector<Term> terms = integrate_terms(tau, forces != nullptr, virial != nullptr);
  const int added = added_degree(terms);
  const bool with_density = forces != nullptr || virial != nullptr;
  check_call(grids);
  check_buffer(hab, matrix_bytes_, "hab");
  if (with_density) check_buffer(pab, matrix_bytes_, "pab");
  if (forces != nullptr) std::fill_n(forces, 3 * size_t(atoms_), 0.0);
  if (virial != nullptr) std::fill_n(virial, 9, 0.0);

  work_.upload(terms_, terms);
  for (size_t i = 0; i < grids.size(); ++i) {
    offloadMemcpyAsyncHtoD(device_grid(i), grids[i]->host_buffer, grid_bytes(i), work_.stream());
  }
  size_t runs = 0;
  for (const Part& part : parts_) runs += with_density ? part.run_atoms.size() : 0;
  auto* const results = static_cast<double*>(pair_results_.reserve(runs * kPairResults * sizeof(double)));
  double* next_results = results;
  // The grids are needed first, so they have the link to themselves.
  uploads_.follow_main();
  uploaded_ = downloaded_ = 0;
  offloadMemsetAsync(hab->device_buffer, 0, matrix_bytes_, work_.stream());

  for (size_t p = 0; p < parts_.size() && matrix_bytes_ > 0; ++p) {
    const Part& part = parts_[p];
    PartArrays& arrays = arrays_of(p);
    integrate_moments(part, arrays, added);
    cartesian_.reserve(part.integrals * sizeof(double));
    task_results_.reserve(with_density ? part.tasks.size() * kPairResults * sizeof(double) : 0);
    if (with_density) form_densities(part, arrays, pab);
    for (const TaskClass& like : part.classes) {
      work_.launch(class_kernel("grid_integrals", false, like, added), one_each(like.count),
                   arrays.tasks.buffer(), arrays.order.buffer(), like.first, like.count, primitives_.buffer(),
                   device_levels_.buffer(), terms_.buffer(), cl_int(terms.size()), added,
                   cl_int{with_density}, coefficients_.buffer(), cartesian_.buffer(), task_results_.buffer());
    }
    if (with_density) {
      fetch_pair_results(part, arrays, next_results);
      next_results += part.run_atoms.size() * kPairResults;
    }
    form_blocks(part, arrays, hab,
                p + 1 < parts_.size() ? parts_[p + 1].chunks[0].begin : matrix_bytes_ / sizeof(double));
    accord_count("grid tasks", static_cast<long long>(part.tasks.size()));
  }
  if (hab->host_buffer != nullptr)
    std::memset(hab->host_buffer + downloaded_, 0, hab->size - downloaded_ * sizeof(double));
  offloadStreamSynchronize(work_.stream());
  if (with_density && matrix_bytes_ > 0) add_pair_results(results, forces, virial);
  offloadStreamSynchronize(downloads_.stream());
}

}  // namespace accord::impl::grid
