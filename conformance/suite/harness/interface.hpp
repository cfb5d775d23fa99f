#pragma once

#include <string>
#include <vector>

namespace accord::check {

enum class Interface { offload, acc, libsmm, dbm, grid, pw };

inline const std::vector<std::string> kInterfaceNames = {"offload", "acc", "libsmm", "dbm", "grid", "pw"};

inline const std::string& name_of(Interface interface) {
  return kInterfaceNames[static_cast<int>(interface)];
}

// CP2K has host code in place of these, so a complete backend may well lack them.
inline bool is_add_on(Interface interface) {
  return interface == Interface::grid || interface == Interface::pw;
}

// The interface whose streams and memory this one works with.
inline Interface runtime_of(Interface interface) {
  return interface == Interface::acc || interface == Interface::libsmm ? Interface::acc : Interface::offload;
}

}  // namespace accord::check
