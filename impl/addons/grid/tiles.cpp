// The part of a Part that collocate needs: which tasks may reach which points.
#include <algorithm>
#include <climits>
#include <numeric>

#include "common/error.hpp"
#include "part.hpp"

namespace accord::impl::grid {
namespace {

/// A group tests this many images between two barriers, so a shorter range gains little.
constexpr size_t kMinRange = 256;

int divided_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

/// The regions of all levels, in one sequence.
class Regions {
 public:
  explicit Regions(const Geometry& geometry) : geometry_(geometry) {
    for (const Level& level : geometry.levels) {
      Shape& shape = shapes_.emplace_back(Shape{count_, {}, {}});
      for (int axis = 0; axis < 3; ++axis) {
        shape.points[axis] = std::min(level.points[axis], level.period[axis]);
        shape.regions[axis] = divided_up(shape.points[axis], kRegionEdge);
      }
      count_ += shape.regions[0] * shape.regions[1] * shape.regions[2];
    }
  }

  int count() const { return count_; }

  /// Calls visit(region, corner) for each region that an image of the task's box reaches.
  template <class Visit>
  void of_task(const Task& task, const Visit& visit) {
    const Shape& shape = shapes_[task.level];
    for (int axis = 0; axis < 3; ++axis) find_crossings(task, shape.points[axis], axis);
    for (const Crossing& z : crossings_[2]) {
      for (const Crossing& y : crossings_[1]) {
        const int row = shape.first + (z.region * shape.regions[1] + y.region) * shape.regions[0];
        for (const Crossing& x : crossings_[0])
          visit(row + x.region, std::array{x.corner, y.corner, z.corner});
      }
    }
  }

  /// Calls visit(region, origin) for each tile of a level.
  template <class Visit>
  void each_tile(int level, const Visit& visit) const {
    const Shape& shape = shapes_[level];
    for (int z = 0; z < shape.points[2]; z += kTileEdge) {
      for (int y = 0; y < shape.points[1]; y += kTileEdge) {
        const int row =
            shape.first + (z / kRegionEdge * shape.regions[1] + y / kRegionEdge) * shape.regions[0];
        for (int x = 0; x < shape.points[0]; x += kTileEdge)
          visit(row + x / kRegionEdge, std::array{x, y, z});
      }
    }
  }

 private:
  struct Shape {
    int first, points[3], regions[3];
  };
  struct Crossing {
    int region;
    short corner;
  };

  void find_crossings(const Task& task, int points, int axis) {
    std::vector<Crossing>& crossings = crossings_[axis];
    crossings.clear();
    const int period = geometry_.levels[task.level].period[axis], reach = geometry_.reach(task, axis);
    int corner = task.corner[axis];
    while (corner - period + reach + 1 >= 0) corner -= period;
    for (; points > 0 && corner - reach < points; corner += period) {
      const int last = std::min(corner + reach + 1, points - 1) / kRegionEdge;
      for (int region = std::max(corner - reach, 0) / kRegionEdge; region <= last; ++region) {
        crossings.push_back({region, static_cast<short>(corner - region * kRegionEdge)});
      }
    }
  }

  const Geometry& geometry_;
  std::vector<Shape> shapes_;
  int count_ = 0;
  std::vector<Crossing> crossings_[3];
};

/// Returns where each region's images begin, and then the end.
std::vector<size_t> list_images(Part& part, Regions& regions) {
  std::vector<size_t> starts(regions.count() + 1);
  for (const Task& task : part.tasks) regions.of_task(task, [&](int region, auto) { ++starts[region + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() > INT_MAX / 2)
    throw Error("the spheres wrap round their grids more than a billion times");
  part.images.resize(starts.back());
  std::vector<size_t> next = starts;
  for (size_t index = 0; index < part.tasks.size(); ++index) {
    const Task& task = part.tasks[index];
    regions.of_task(task, [&](int region, std::array<short, 3> corner) {
      part.images[next[region]++] = {static_cast<int>(index),
                                     {corner[0], corner[1], corner[2]},
                                     static_cast<short>(task.sphere != kNoSphere),
                                     static_cast<float>(task.radius)};
    });
  }
  return starts;
}

}  // namespace

void arrange_tiles(Part& part, const Geometry& geometry, size_t groups) {
  Regions regions(geometry);
  const std::vector<size_t> starts = list_images(part, regions);
  const int levels = static_cast<int>(geometry.levels.size());
  size_t tests = 0;
  for (int level = 0; level < levels; ++level) {
    regions.each_tile(level, [&](int region, auto) { tests += starts[region + 1] - starts[region]; });
  }
  const size_t longest = std::max(tests / groups, kMinRange);

  for (int level = 0; level < levels; ++level) {
    regions.each_tile(level, [&](int region, std::array<int, 3> at) {
      const size_t first = starts[region], count = starts[region + 1] - first;
      const size_t pieces = (count + longest - 1) / longest, before = part.ranges.size();
      const auto range = [&](size_t begin, size_t end) {
        return TileRange{{at[0], at[1], at[2]}, level, static_cast<int>(begin), static_cast<int>(end)};
      };
      for (size_t i = 0; i < pieces; ++i) {
        part.ranges.push_back(range(first + count * i / pieces, first + count * (i + 1) / pieces));
      }
      if (pieces > 0) part.tiles.push_back(range(before, before + pieces));
    });
  }
}

}  // namespace accord::impl::grid
