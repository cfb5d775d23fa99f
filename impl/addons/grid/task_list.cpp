#include "task_list.hpp"

namespace accord::impl::grid {
namespace {

/// Larger parts are no faster. Their size must not follow the free memory, since it decides the order of
/// sums.
constexpr size_t kMaxPartBytes = size_t{256} << 20;
/// Several times what a compute unit holds at once, so that uneven shares even out.
constexpr size_t kSharesPerComputeUnit = 96;

size_t device_bytes(const Part& part) {
  return part.tasks.size() * (sizeof(Task) + sizeof(int)) + part.images.size() * sizeof(Image) +
         part.shares.size() * sizeof(TileShare);
}

}  // namespace

void TaskList::assign(const Input& input) {
  const size_t memory = work_.property<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  // A call that adds four degrees takes up to 3.5 times a part's bytes, which is below the least limit on a
  // buffer.
  const size_t part_bytes = std::min(kMaxPartBytes, memory / 32);
  const size_t shares = std::min(kSharesPerComputeUnit * work_.property<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
                                 part_bytes / (kTilePoints * sizeof(double)) + 1);
  Geometry geometry(input);
  matrix_bytes_ = part_maker_.divide(input, geometry, part_bytes, parts_) * sizeof(double);
  levels_ = geometry.levels;
  atoms_ = input.natoms;
  size_t bytes = 0;
  for (Part& part : parts_) {
    arrange_tiles(part, geometry, shares);
    bytes += device_bytes(part);
  }

  grids_.reserve(levels_.empty() ? 0 : (levels_.back().start + point_count(levels_.back())) * sizeof(double));
  work_.upload(device_levels_, levels_);
  work_.upload(primitives_, geometry.primitives);
  work_.upload(sphi_, geometry.sphi);
  work_.upload(spheres_, geometry.spheres);
  arrays_.resize(bytes <= memory / 8 ? parts_.size() : 1);
  for (size_t i = 0; i < parts_.size() && arrays_.size() == parts_.size(); ++i)
    upload_part(parts_[i], arrays_[i]);
  offloadStreamSynchronize(work_.stream());
}

void TaskList::upload_part(const Part& part, PartArrays& arrays) {
  const auto upload = [&]<class T>(DeviceArray& array, const std::vector<T>& values) {
    if (values.empty()) return work_.upload(array, values);
    staging_.upload(array.reserve(values.size() * sizeof(T)), values.data(), values.size() * sizeof(T));
  };
  upload(arrays.tasks, part.tasks);
  upload(arrays.order, part.order);
  upload(arrays.blocks, part.blocks);
  upload(arrays.run_starts, part.run_starts);
  upload(arrays.images, part.images);
  upload(arrays.image_starts, part.image_starts);
  upload(arrays.shares, part.shares);
  upload(arrays.tiles, part.tiles);
}

TaskList::PartArrays& TaskList::arrays_of(size_t part) {
  if (arrays_.size() == parts_.size()) return arrays_[part];
  upload_part(parts_[part], arrays_[0]);
  return arrays_[0];
}

}  // namespace accord::impl::grid
