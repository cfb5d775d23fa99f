#include "part.hpp"

#include <algorithm>
#include <numeric>

#include "../parallel.hpp"
#include "common/error.hpp"

namespace accord::impl::grid {
namespace {

constexpr int kKinds = kSteep + 1;
constexpr int kClasses = kKinds * (2 * kMaxAngularMomentum + 1);
/// Enough to fill a large GPU.
constexpr int kTasksPerChunk = 100'000;

int class_of(const auto& task) { return kKinds * task.degree + task.kind; }

/// Even, so that the coefficients can be loaded in pairs.
size_t polynomial_size(int degree) { return (monomials(degree) + 1) / 2 * size_t{2}; }

/// About what the task takes on the device, in a call that adds two degrees.
size_t device_bytes(const Outline& outline) {
  return sizeof(Task) + static_cast<size_t>(outline.images) * sizeof(Image) +
         (polynomial_size(outline.degree + 2) + outline.integrals + kPairResults) * sizeof(double);
}

void add_block(Part& part, BlockRange block, size_t offset) {
  if (part.chunks.empty() || part.chunks.back().tasks >= kTasksPerChunk)
    part.chunks.push_back({static_cast<int>(part.blocks.size()), 0, block.begin, 0, offset, offset});
  Chunk& chunk = part.chunks.back();
  for (; block.first_element < block.size; block.first_element += kLanes, ++chunk.ranges)
    part.blocks.push_back(block);
  chunk.tasks = block.end - chunk.first_task;
  chunk.end = offset + block.size;
}

}  // namespace

/// Leaves out the tasks that have no points. Returns the doubles of the matrix.
size_t PartMaker::sort_by_block(const Input& in, const Geometry& geometry) {
  struct Block {
    int tasks = 0, size = 0, first_task = -1;
  };
  std::vector<Block> blocks(in.nblocks);
  std::vector<int> functions(in.natoms);
  for (int atom = 0; atom < in.natoms; ++atom) functions[atom] = in.basis(atom + 1).nsgf;
  for (int i = in.ntasks; i-- > 0;) {
    Block& block = blocks[in.block_num[i] - 1];
    block = {block.tasks + int{geometry.counts(i)},
             std::max(block.size, functions[in.iatom[i] - 1] * functions[in.jatom[i] - 1]), i};
  }

  std::vector<int> by_offset(in.nblocks), next(in.nblocks);
  std::iota(by_offset.begin(), by_offset.end(), 0);
  std::erase_if(by_offset, [&](int block) { return blocks[block].first_task < 0; });
  std::ranges::stable_sort(by_offset, {}, [&](int block) { return in.block_offsets[block]; });
  int offset = 0, end = 0, tasks = 0;
  for (const int block : by_offset) {
    const int own_offset = in.block_offsets[block];
    if (own_offset != offset && own_offset < end) {
      throw Error(text("task ", blocks[block].first_task + 1, ": its block at ", own_offset,
                       " lies inside the block at ", offset));
    }
    offset = own_offset;
    end = std::max(end, offset + blocks[block].size);
    next[block] = tasks;
    tasks += blocks[block].tasks;
  }
  indices_.resize(tasks);
  for (int i = 0; i < in.ntasks; ++i) {
    if (geometry.counts(i)) indices_[next[in.block_num[i] - 1]++] = i;
  }
  return end;
}

/// Gives the part as many of the entries as fit, and returns their number. Only this is left to one thread.
size_t PartMaker::arrange(Part& part, std::span<Entry> entries, Geometry& geometry, size_t part_bytes) {
  [](auto&... vectors) { (vectors.clear(), ...); }(part.classes, part.blocks, part.chunks, part.run_starts,
                                                   part.run_atoms);
  part.integrals = 0;
  std::array<int, kClasses> counts{};
  BlockRange block{};
  const auto close_block = [&](int end) {
    block.end = end;
    add_block(part, block, entries[block.begin].outline.block);
    block = {end, end, 0, 0};
  };
  int taken = 0;
  for (size_t bytes = 0; size_t(taken) < entries.size() && bytes < part_bytes; ++taken) {
    Entry& entry = entries[taken];
    const Outline& outline = entry.outline;
    if (outline.spacings > 0) geometry.add_sphere(outline.level, outline.spacings);
    bytes += device_bytes(outline);
    entry.place_in_class = counts[class_of(outline)]++;
    entry.first_integral = static_cast<int>(part.integrals);
    part.integrals += outline.integrals;
    if (taken > 0 && entries[taken - 1].outline.block != outline.block) close_block(taken);
    block.size = std::max(block.size, outline.block_size);
    if (taken == 0 || part.run_atoms.back() != outline.atoms) {
      part.run_starts.push_back(taken);
      part.run_atoms.push_back(outline.atoms);
    }
  }
  part.run_starts.push_back(taken);
  close_block(taken);
  for (int key = 0, first = 0; key < kClasses; first += counts[key++]) {
    if (counts[key] > 0) part.classes.push_back({key / kKinds, SphereKind(key % kKinds), first, counts[key]});
  }
  return taken;
}

void PartMaker::fill(Part& part, std::span<const Entry> entries, const Geometry& geometry) {
  std::array<int, kClasses> first_task{};
  std::array<decltype(part.coefficients), kClasses> first_coefficient{};
  part.coefficients = {};
  for (const TaskClass& like : part.classes) {
    const int key = class_of(like);
    first_task[key] = like.first;
    first_coefficient[key] = part.coefficients;
    for (int added = 0; added <= kMaxAddedDegree; ++added)
      part.coefficients[added] += like.count * polynomial_size(like.degree + added);
  }
  part.tasks.resize(entries.size());
  part.order.resize(entries.size());
  in_pieces(entries.size(), kTasksPerPiece, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Entry& entry = entries[i];
      const int key = class_of(entry.outline);
      Task& task = part.tasks[i] = geometry.task(entry.index, entry.outline);
      task.integrals = entry.first_integral;
      for (int added = 0; added <= kMaxAddedDegree; ++added) {
        task.polynomial[added] = static_cast<int>(
            first_coefficient[key][added] + entry.place_in_class * polynomial_size(task.degree + added));
      }
      part.order[first_task[key] + entry.place_in_class] = static_cast<int>(i);
    }
  });
}

size_t PartMaker::divide(const Input& in, Geometry& geometry, size_t part_bytes, std::vector<Part>& parts) {
  const size_t matrix_size = sort_by_block(in, geometry);
  entries_.resize(indices_.size());
  in_pieces(indices_.size(), kTasksPerPiece, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) entries_[i] = {indices_[i], geometry.outline(indices_[i]), 0, 0};
  });
  size_t used = 0;
  for (std::span<Entry> rest(entries_); !rest.empty(); ++used) {
    if (used == parts.size()) parts.emplace_back();
    const size_t taken = arrange(parts[used], rest, geometry, part_bytes);
    fill(parts[used], rest.first(taken), geometry);
    rest = rest.subspan(taken);
  }
  parts.resize(used);
  return matrix_size;
}

}  // namespace accord::impl::grid
