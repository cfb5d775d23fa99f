// The table of accord/mock.h.
#pragma once

#include <accord/mock.h>

namespace accord::mock {

const accord_mock_control* control_table();

}  // namespace accord::mock
