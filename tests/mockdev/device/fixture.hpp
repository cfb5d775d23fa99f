// Suites whose names start with "Any" run on every profile. The others run where CMakeLists.txt says.
#pragma once

#include <CL/cl_ext.h>
#include <gmock/gmock.h>

#include "../rig.hpp"

namespace accord::mock::test {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class OnMock : public testing::Test, public Rig {};

}  // namespace accord::mock::test
