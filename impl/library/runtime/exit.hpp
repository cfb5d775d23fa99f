// What has to happen before the process tears its drivers down.
#pragma once

namespace accord::impl {

/// Call once, after the drivers have been loaded.
void prepare_for_exit();

}  // namespace accord::impl
