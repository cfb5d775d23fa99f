// The objects that a program knows by a handle. No handle is given out twice, so a late use is always known.
#pragma once

#include <accord/mock.h>

#include <map>
#include <memory>
#include <string>

#include "checkers/call_site.hpp"
#include "host/leaks.hpp"

namespace accord::mock::cuda {

// Where the program let go of something.
struct Release {
  static Release here();

  const char* call = "";
  const CallSite* site = nullptr;  // null if it was too long ago
};

// `what` is such as "a stream that had been destroyed".
void report_late_use(const std::string& what, const Release& release);

// An object that the program has yet to release, for the counters and the report of leaks.
class Held {
 public:
  Held(const char* noun, int device, accord_mock_counter counter, std::uint64_t bytes = 0);
  ~Held();
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

 private:
  PossibleLeak leak_;
  int device_;
  accord_mock_counter counter_;
  std::uint64_t bytes_;
};

class HandleTable {
 public:
  // `refuse` throws the API's error for a bad handle.
  HandleTable(const char* noun, void (*refuse)());

 protected:
  using Number = std::uintptr_t;

  Number add(std::shared_ptr<void> object);
  const std::shared_ptr<void>& find(Number handle) const;
  void remove(Number handle);

  std::map<Number, std::shared_ptr<void>> live_;

 private:
  const char* noun_;
  void (*refuse_)();
  Number first_, next_;
  std::map<Number, Release> released_;
};

[[noreturn]] void refuse_handle();

template <class T, class Handle>
class Handles : HandleTable {
 public:
  explicit Handles(const char* noun, void (*refuse)() = refuse_handle) : HandleTable(noun, refuse) {}

  Handle add(std::shared_ptr<T> object) {
    return reinterpret_cast<Handle>(HandleTable::add(std::move(object)));
  }
  std::shared_ptr<T> at(Handle handle) const { return std::static_pointer_cast<T>(find(number(handle))); }
  void remove(Handle handle) { HandleTable::remove(number(handle)); }
  void remove_all_of(int device) {
    for (auto next = live_.begin(); next != live_.end();) {
      const auto& [handle, object] = *next++;
      if (static_cast<const T*>(object.get())->device == device) HandleTable::remove(handle);
    }
  }

 private:
  static std::uintptr_t number(Handle handle) { return reinterpret_cast<std::uintptr_t>(handle); }
};

}  // namespace accord::mock::cuda
