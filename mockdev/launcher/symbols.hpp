// Turns the frames of a finding into functions, files and lines, and chooses the user's own among them.
#pragma once

#include "config/record.hpp"

namespace accord::mock {

// Rewrites each step's frames as "function (file:line)" or "function (module+offset)", and sets the call and
// the place to show.
void look_up_frames(Finding& finding);

}  // namespace accord::mock
