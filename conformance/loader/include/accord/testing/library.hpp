// A backend's shared library, loaded at run time.
#pragma once

#include <stdexcept>
#include <string>

namespace accord::testing {

class LoadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The library stays loaded until the process ends, since drivers leave threads and exit handlers behind.
class Library {
 public:
  // A path without a slash is searched for as dlopen does. Throws LoadError.
  explicit Library(const std::string& path);

  // The address of a function of the library or of one that it needs, or nullptr.
  void* find(const char* name) const;

 private:
  void* handle_;
};

}  // namespace accord::testing
