// Tells the ICD loader's own calls from the program's. Loaders differ in which they make while they discover
// a driver, and some make them through the dispatch table, so counting them would make a replay depend on the
// machine.
#pragma once

namespace accord::mock {

// In clIcdGetPlatformIDsKHR, with its return address.
void remember_discovery(const void* caller);
// Whether the function that was discovering the driver is on this thread's stack.
bool called_by_loader();

}  // namespace accord::mock
