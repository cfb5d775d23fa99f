// For programs that are little more than a row of launches.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

// Makes and fills a buffer for each operand of a kernel, with room for one of this size.
void add_kernel_buffers(Drafter& drafter, std::size_t size);

// Each matrix keeps its buffer, so that only the list has to go up. C is read at the end.
void add_launch(Drafter& drafter, Op op, std::shared_ptr<const KernelWork> work, int thread = kSerial,
                int times = 1, int alpha = 1);
void add_launch(Drafter& drafter, Op op, const std::vector<Shape>& shapes, int entries);

}  // namespace accord::check
