#include "part.hpp"

#include <algorithm>
#include <numeric>

#include "common/error.hpp"

namespace accord::impl::grid {
namespace {

constexpr int kDegrees = 2 * kMaxAngularMomentum + 1;

/// The indices of the keys in rising order of key, and otherwise as they were.
std::vector<int> counting_order(const std::vector<int>& keys, size_t key_count) {
  std::vector<int> starts(key_count + 1);
  for (const int key : keys) ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> order(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) order[starts[keys[i]]++] = static_cast<int>(i);
  return order;
}

std::vector<int> order_by_offset(const Input& in) {
  if (in.ntasks == 0) return {};
  std::vector<int> blocks(in.nblocks), rank(in.nblocks), keys(in.ntasks);
  std::iota(blocks.begin(), blocks.end(), 0);
  std::ranges::stable_sort(blocks, {}, [&](int block) { return in.block_offsets[block]; });
  for (int i = 0; i < in.nblocks; ++i) rank[blocks[i]] = i;
  for (int i = 0; i < in.ntasks; ++i) keys[i] = rank[in.block_num[i] - 1];
  return counting_order(keys, in.nblocks);
}

int cartesian_functions(const Primitive& primitive) {
  return monomials(primitive.max_l) - monomials(primitive.min_l - 1);
}

/// Returns about how many bytes the task takes on the device, in a call that adds two degrees.
size_t add_task(Part& part, Task task, const Geometry& geometry, std::array<int, 2> atoms) {
  for (int added = 0; added <= kMaxAddedDegree; ++added) {
    task.polynomial[added] = static_cast<int>(part.coefficients[added]);
    part.coefficients[added] += monomials(task.degree + added);
  }
  const Primitive &a = geometry.primitives[task.a], &b = geometry.primitives[task.b];
  const size_t integrals = size_t(cartesian_functions(a)) * cartesian_functions(b);
  task.integrals = static_cast<int>(part.integrals);
  part.integrals += integrals;

  const int index = static_cast<int>(part.tasks.size());
  if (index == 0 || part.tasks.back().block != task.block) part.blocks.push_back({index, index, 0});
  part.blocks.back().end = index + 1;
  part.blocks.back().size = std::max(part.blocks.back().size, a.atom_functions * b.atom_functions);
  if (index == 0 || part.run_atoms.back() != atoms) {
    part.run_starts.push_back(index);
    part.run_atoms.push_back(atoms);
  }
  part.tasks.push_back(task);

  double images = 1;
  for (int axis = 0; axis < 3; ++axis) {
    images *= 1 + 2.0 * geometry.reach(task, axis) /
                      std::min<int>(geometry.levels[task.level].period[axis], kRegionEdge);
  }
  return sizeof(Task) + static_cast<size_t>(images) * sizeof(Image) +
         (monomials(task.degree + 2) + integrals + kPairResults) * sizeof(double);
}

void close_part(Part& part) {
  part.run_starts.push_back(static_cast<int>(part.tasks.size()));
  std::vector<int> keys(part.tasks.size());
  std::ranges::transform(part.tasks, keys.begin(), [](const Task& task) {
    return task.degree * 2 + (task.sphere == kNoSphere ? 0 : 1);
  });
  part.order = counting_order(keys, 2 * kDegrees);
  for (size_t i = 0; i < keys.size(); ++i) {
    const int key = keys[part.order[i]];
    if (i == 0 || key != keys[part.order[i - 1]]) {
      part.classes.push_back({key / 2, key % 2 == 1, static_cast<int>(i), 0});
    }
    ++part.classes.back().count;
  }
}

}  // namespace

void Part::clear() {
  coefficients = {};
  integrals = 0;
  [](auto&... vectors) { (vectors.clear(), ...); }(tasks, order, classes, blocks, run_starts, run_atoms,
                                                   images, ranges, tiles);
}

size_t divide_into_parts(const Input& in, Geometry& geometry, size_t part_bytes, std::vector<Part>& parts) {
  size_t used = 0, bytes = part_bytes;
  int offset = 0, end = 0;
  for (const int index : order_by_offset(in)) {
    const int own_offset = in.block_offsets[in.block_num[index] - 1];
    if (own_offset != offset && own_offset < end) {
      throw Error(
          text("task ", index + 1, ": its block at ", own_offset, " lies inside the block at ", offset));
    }
    offset = own_offset;
    end = std::max(end, offset + in.basis(in.iatom[index]).nsgf * in.basis(in.jatom[index]).nsgf);
    if (!geometry.counts(index)) continue;
    if (bytes >= part_bytes) {
      if (used == parts.size()) parts.emplace_back();
      parts[used].clear();
      parts[used++].tasks.reserve(std::min(size_t(in.ntasks), part_bytes / (2 * sizeof(Task))));
      bytes = 0;
    }
    bytes +=
        add_task(parts[used - 1], geometry.task(index), geometry, {in.iatom[index] - 1, in.jatom[index] - 1});
  }
  parts.resize(used);
  for (Part& part : parts) close_part(part);
  return end;
}

}  // namespace accord::impl::grid
