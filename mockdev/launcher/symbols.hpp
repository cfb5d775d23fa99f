// Turns the frames of findings into functions, files and lines, with binutils' addr2line if it is there.
#pragma once

#include <vector>

#include "config/record.hpp"

namespace accord::mock {

// Rewrites each step's frames as "function (file:line)", and chooses the call and the place to show.
void look_up_frames(const std::vector<Finding*>& findings);

}  // namespace accord::mock
