#pragma once

#include <string>
#include <vector>

namespace accord::check {

enum class Interface { offload, acc, libsmm, dbm };

inline const std::vector<std::string> kInterfaceNames = {"offload", "acc", "libsmm", "dbm"};

inline const std::string& name_of(Interface interface) {
  return kInterfaceNames[static_cast<int>(interface)];
}

// The interface whose streams and memory this one works with.
inline Interface runtime_of(Interface interface) {
  return interface == Interface::acc || interface == Interface::libsmm ? Interface::acc : Interface::offload;
}

}  // namespace accord::check
