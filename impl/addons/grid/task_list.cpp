#include "task_list.hpp"

#include <cstring>

#include "grid_sources.hpp"
#include "terms.hpp"

namespace accord::impl::grid {
namespace {

/// Larger parts are no faster. Their size must not follow the free memory, since it decides the order of
/// sums.
constexpr size_t kMaxPartBytes = size_t{256} << 20;
/// Several times what a compute unit holds at once, so that uneven ranges even out.
constexpr size_t kRangesPerComputeUnit = 96;

std::string with_records(const char* source) { return text(sources::kRecords, sources::kGaussians, source); }

WorkSize one_each(size_t items) { return WorkSize::covering(items, size_t{kLanes}); }

void check_buffer(const offload_buffer* buffer, size_t bytes, const std::string& name) {
  if (buffer == nullptr) throw Error(name + " is NULL");
  if (buffer->size < bytes)
    throw Error(text(name, " has ", buffer->size, " bytes, but the list needs ", bytes));
  if (bytes > 0 && (buffer->host_buffer == nullptr || buffer->device_buffer == nullptr)) {
    throw Error(name + " lacks its host or its device side");
  }
}

size_t device_bytes(const Part& part) {
  return part.tasks.size() * (sizeof(Task) + sizeof(int)) + part.images.size() * sizeof(Image) +
         (part.ranges.size() + part.tiles.size()) * sizeof(TileRange);
}

}  // namespace

void TaskList::assign(const Input& input) {
  const size_t memory = work_.property<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  // A call that adds four degrees takes up to 3.5 times a part's bytes, which is below the least limit on a
  // buffer.
  const size_t part_bytes = std::min(kMaxPartBytes, memory / 32);
  const size_t ranges = std::min(kRangesPerComputeUnit * work_.property<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
                                 part_bytes / (kTilePoints * sizeof(double)) + 1);
  Geometry geometry(input);
  matrix_bytes_ = divide_into_parts(input, geometry, part_bytes, parts_) * sizeof(double);
  levels_ = geometry.levels;
  atoms_ = input.natoms;
  max_degree_ = 0;
  rounded_spheres_ = true_spheres_ = false;
  size_t bytes = 0;
  for (Part& part : parts_) {
    arrange_tiles(part, geometry, ranges);
    bytes += device_bytes(part);
    for (const TaskClass& like : part.classes) {
      max_degree_ = std::max(max_degree_, like.degree);
      (like.rounded ? rounded_spheres_ : true_spheres_) = true;
    }
  }

  grids_.reserve(levels_.empty() ? 0 : (levels_.back().start + point_count(levels_.back())) * sizeof(double));
  work_.upload(device_levels_, levels_);
  work_.upload(primitives_, geometry.primitives);
  work_.upload(sphi_, geometry.sphi);
  work_.upload(spheres_, geometry.spheres);
  arrays_.resize(bytes <= memory / 8 ? parts_.size() : 1);
  for (size_t i = 0; i < parts_.size() && arrays_.size() == parts_.size(); ++i)
    upload_part(parts_[i], arrays_[i]);
}

void TaskList::upload_part(const Part& part, PartArrays& arrays) {
  work_.upload(arrays.tasks, part.tasks);
  work_.upload(arrays.order, part.order);
  work_.upload(arrays.blocks, part.blocks);
  work_.upload(arrays.run_starts, part.run_starts);
  work_.upload(arrays.images, part.images);
  work_.upload(arrays.ranges, part.ranges);
  work_.upload(arrays.tiles, part.tiles);
}

TaskList::PartArrays& TaskList::arrays_of(size_t part) {
  if (arrays_.size() == parts_.size()) return arrays_[part];
  upload_part(parts_[part], arrays_[0]);
  return arrays_[0];
}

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

Kernel& TaskList::polynomial_kernel(const char* name) {
  // Two sizes of private arrays, so that lists share their kernels. The smaller serves up to f functions.
  const int bound = (max_degree_ <= 6 ? 6 : 2 * kMaxAngularMomentum) + kMaxAddedDegree;
  return work_.kernel(name, text("-DMAX_DEGREE=", bound), [] { return with_records(sources::kPolynomials); });
}

Kernel& TaskList::collocate_kernel(const char* name, int added) {
  return work_.kernel(name,
                      text("-DROUNDED_SPHERES=", rounded_spheres_, " -DTRUE_SPHERES=", true_spheres_,
                           " -DHIGH_DEGREES=", max_degree_ + added > kUnrolledDegree),
                      [] { return with_records(sources::kCollocate); });
}

void TaskList::collocate(int function, const offload_buffer* pab,
                         std::span<const offload_buffer* const> grids) {
  const std::vector<Term> terms = collocate_terms(function);
  const int added = added_degree(terms);
  check_call(grids);
  check_buffer(pab, matrix_bytes_, "pab");
  work_.upload(terms_, terms);
  offloadMemcpyAsyncHtoD(pab->device_buffer, pab->host_buffer, matrix_bytes_, work_.stream());
  for (size_t i = 0; i < grids.size(); ++i)
    offloadMemsetAsync(device_grid(i), 0, grid_bytes(i), work_.stream());

  for (size_t p = 0; p < parts_.size(); ++p) {
    const Part& part = parts_[p];
    if (part.ranges.empty() || matrix_bytes_ == 0) continue;
    PartArrays& arrays = arrays_of(p);
    coefficients_.reserve(part.coefficients[added] * sizeof(double));
    sums_.reserve(part.ranges.size() * kTilePoints * sizeof(double));
    const DeviceDoubles density(pab->device_buffer);
    work_.launch(polynomial_kernel("grid_polynomials"), one_each(part.tasks.size()), arrays.tasks.buffer(),
                 arrays.order.buffer(), cl_int(part.tasks.size()), primitives_.buffer(), sphi_.buffer(),
                 device_levels_.buffer(), terms_.buffer(), cl_int(terms.size()), added, density.buffer,
                 density.start, coefficients_.buffer());
    work_.launch(collocate_kernel("grid_collocate", added), WorkSize::of_groups(part.ranges.size(), kLanes),
                 arrays.ranges.buffer(), arrays.images.buffer(), arrays.tasks.buffer(),
                 device_levels_.buffer(), spheres_.buffer(), coefficients_.buffer(), added, sums_.buffer());
    work_.launch(collocate_kernel("grid_sum_tiles", added), one_each(part.tiles.size() * kTilePoints),
                 arrays.tiles.buffer(), device_levels_.buffer(), sums_.buffer(), grids_.buffer());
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
    Kernel& kernel =
        work_.kernel("grid_integrate", text("-DDEGREE=", like.degree + added, " -DROUNDED=", like.rounded),
                     [] { return with_records(sources::kIntegrate); });
    work_.launch(kernel, WorkSize::of_groups(like.count, kLanes), arrays.tasks.buffer(),
                 arrays.order.buffer(), like.first, device_levels_.buffer(), spheres_.buffer(),
                 grids_.buffer(), added, coefficients_.buffer());
  }
}

void TaskList::add_pair_results(const Part& part, PartArrays& arrays, double* forces, double* virial) {
  std::vector<double> results(part.run_atoms.size() * kPairResults);
  run_results_.reserve(results.size() * sizeof(double));
  work_.launch(polynomial_kernel("grid_pair_sums"), one_each(results.size()), arrays.run_starts.buffer(),
               cl_int(part.run_atoms.size()), task_results_.buffer(), run_results_.buffer());
  offloadMemcpyAsyncDtoH(results.data(), run_results_.pointer(), results.size() * sizeof(double),
                         work_.stream());
  offloadStreamSynchronize(work_.stream());
  for (size_t run = 0; run < part.run_atoms.size(); ++run) {
    const double* of_run = &results[run * kPairResults];
    for (int i = 0; i < 6 && forces != nullptr; ++i)
      forces[3 * size_t(part.run_atoms[run][i / 3]) + i % 3] += of_run[i];
    for (int i = 0; i < 9 && virial != nullptr; ++i) virial[i] += of_run[6 + i];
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
  if (with_density)
    offloadMemcpyAsyncHtoD(pab->device_buffer, pab->host_buffer, matrix_bytes_, work_.stream());
  offloadMemsetAsync(hab->device_buffer, 0, matrix_bytes_, work_.stream());

  for (size_t p = 0; p < parts_.size() && matrix_bytes_ > 0; ++p) {
    const Part& part = parts_[p];
    PartArrays& arrays = arrays_of(p);
    integrate_moments(part, arrays, added);
    sums_.reserve(part.integrals * sizeof(double));
    task_results_.reserve(with_density ? part.tasks.size() * kPairResults * sizeof(double) : 0);
    const DeviceDoubles matrix(hab->device_buffer),
        density(with_density ? pab->device_buffer : sphi_.pointer());
    work_.launch(polynomial_kernel("grid_integrals"), one_each(part.tasks.size()), arrays.tasks.buffer(),
                 arrays.order.buffer(), cl_int(part.tasks.size()), primitives_.buffer(), sphi_.buffer(),
                 device_levels_.buffer(), terms_.buffer(), cl_int(terms.size()), added, cl_int{with_density},
                 density.buffer, density.start, coefficients_.buffer(), sums_.buffer(),
                 task_results_.buffer());
    work_.launch(polynomial_kernel("grid_blocks"), WorkSize::of_groups(part.blocks.size(), kLanes),
                 arrays.tasks.buffer(), arrays.blocks.buffer(), primitives_.buffer(), sphi_.buffer(),
                 sums_.buffer(), matrix.buffer, matrix.start);
    if (with_density) add_pair_results(part, arrays, forces, virial);
    accord_count("grid tasks", static_cast<long long>(part.tasks.size()));
  }
  offloadMemcpyAsyncDtoH(hab->host_buffer, hab->device_buffer, matrix_bytes_, work_.stream());
  if (hab->size > matrix_bytes_ && hab->host_buffer != nullptr) {
    std::memset(hab->host_buffer + matrix_bytes_ / sizeof(double), 0, hab->size - matrix_bytes_);
  }
  offloadStreamSynchronize(work_.stream());
}

}  // namespace accord::impl::grid
