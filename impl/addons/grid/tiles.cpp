// The part of a Part that collocate needs: which tasks may reach which points.
#include <algorithm>
#include <climits>
#include <utility>

#include "../parallel.hpp"
#include "common/error.hpp"
#include "part.hpp"

namespace accord::impl::grid {
namespace {

/// A group tests this many images between two barriers, so a shorter share gains little.
constexpr size_t kMinShare = 256;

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

/// Tasks of one class, for one thread.
struct Piece {
  size_t task_class;
  std::span<const int> tasks;
  std::vector<size_t> next;  ///< For each region: at first its number of images, and then their place.
};

void list_images(Part& part, const Regions& regions) {
  std::vector<Piece> pieces;
  for (size_t i = 0; i < part.classes.size(); ++i) {
    const auto tasks = std::span(part.order).subspan(part.classes[i].first, part.classes[i].count);
    for (size_t first = 0; first < tasks.size(); first += kTasksPerPiece)
      pieces.push_back({i, tasks.subspan(first, std::min(kTasksPerPiece, tasks.size() - first)), {}});
  }
  const auto each_image = [&](const auto& visit) {
    in_pieces(pieces.size(), 1, [&](size_t i, size_t) {
      Piece& piece = pieces[i];
      piece.next.resize(regions.count());
      Regions own = regions;
      for (const int task : piece.tasks) {
        own.of_task(part.tasks[task], [&](int region, std::array<short, 3> corner) {
          visit(piece.next[region]++, task, corner);
        });
      }
    });
  };
  each_image([](auto...) {});

  part.regions = regions.count();
  part.image_starts.clear();
  size_t images = 0;
  for (auto first = pieces.begin(), last = first; first != pieces.end(); first = last) {
    last =
        std::find_if(first, pieces.end(), [&](const Piece& p) { return p.task_class != first->task_class; });
    for (int region = 0; region < regions.count(); ++region) {
      part.image_starts.push_back(static_cast<int>(images));
      for (Piece& piece : std::span(first, last)) images += std::exchange(piece.next[region], images);
    }
  }
  if (images > INT_MAX / 2) throw Error("the spheres wrap round their grids more than a billion times");
  part.image_starts.push_back(static_cast<int>(images));
  part.images.resize(images);
  each_image([&](size_t place, int task, std::array<short, 3> corner) {
    part.images[place] = {
        task, {corner[0], corner[1], corner[2]}, 0, static_cast<float>(part.tasks[task].radius)};
  });
}

}  // namespace

void arrange_tiles(Part& part, const Geometry& geometry, size_t groups) {
  const Regions regions(geometry);
  list_images(part, regions);
  std::vector<size_t> images(regions.count());
  for (size_t i = 0; i + 1 < part.image_starts.size(); ++i)
    images[i % images.size()] += part.image_starts[i + 1] - part.image_starts[i];
  const int levels = static_cast<int>(geometry.levels.size());
  size_t tests = 0;
  for (int level = 0; level < levels; ++level)
    regions.each_tile(level, [&](int region, auto) { tests += images[region]; });
  const size_t longest = std::max(tests / groups, kMinShare);

  part.shares.clear();
  part.tiles.clear();
  // The coarse levels have the fullest shares, which should not be the last to start.
  for (int level = levels; level-- > 0;) {
    regions.each_tile(level, [&](int region, std::array<int, 3> at) {
      const int count = static_cast<int>(piece_count(images[region], longest));
      if (count > 0) part.tiles.push_back(static_cast<int>(part.shares.size()));
      for (int i = 0; i < count; ++i) part.shares.push_back({{at[0], at[1], at[2]}, level, region, i, count});
    });
  }
}

}  // namespace accord::impl::grid
