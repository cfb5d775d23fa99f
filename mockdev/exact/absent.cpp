// Stands for engine/ in a build that lacks its packages.
#include <stdexcept>

#include "exact/launch.hpp"

namespace accord::mock::exact {

Result run(const Module&, const Launch&) { throw std::logic_error("this build compiles no module to run"); }

}  // namespace accord::mock::exact
