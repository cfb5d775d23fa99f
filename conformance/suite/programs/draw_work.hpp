// Random lists of blocks for the kernels.
#pragma once

#include "programs/program.hpp"

namespace accord::check {

enum class ShapeClass { tiny, common, any, large, mixed };
inline constexpr int kShapeClasses = 5;

// No operand of drawn work is larger.
inline constexpr std::size_t kLargestDrawnOperand = kMiB;

Shape draw_shape(Random& random, ShapeClass kind);
// One that a careless cache would take for the same.
Shape sibling_of(Shape shape, Random& random);

// As many entries, with little changed. Its matrices are at most one element longer.
std::shared_ptr<const KernelWork> near_copy_of(const KernelWork& work, Op op, Random& random);

struct WorkPlan {
  Op op;
  libsmm_acc_data_t type;
  std::vector<Shape> shapes;
  int entries = 0;  // 0 to draw it
};

std::shared_ptr<const KernelWork> draw_work(Random& random, WorkPlan plan);
std::shared_ptr<const KernelWork> draw_work(Random& random, Op op, libsmm_acc_data_t type, ShapeClass kind);

}  // namespace accord::check
