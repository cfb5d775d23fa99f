// The designed programs, with the sizes at which a default run has them.
#pragma once

#include "programs/drafter.hpp"

namespace accord::check {

using ProgramMaker = std::function<Program(Drafter)>;
using Catalogue = std::vector<ProgramMaker>;

// `sample` is a drafter like those that the makers will get. A brief list is for the mock, which follows
// every command and checks every access of a kernel.
Catalogue long_programs(const Drafter& sample, Interface interface);
Catalogue repeat_programs(const Drafter& sample, bool brief);
Catalogue row_programs(bool brief);
Catalogue shape_programs(const Drafter& sample, std::uint64_t seed, bool brief);

}  // namespace accord::check
