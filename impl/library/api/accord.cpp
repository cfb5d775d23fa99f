// <accord/accord.h>
#include "api/boundary.hpp"
#include "runtime/backends.hpp"
#include "runtime/counters.hpp"
#include "runtime/settings.hpp"

using namespace accord::impl;

namespace {

template <class List>
auto* element_or_null(const List& list, int index) {
  return index >= 0 && static_cast<size_t>(index) < list.size() ? &list[index] : nullptr;
}

}  // namespace

const char* accord_version(void) { return ACCORD_VERSION; }

int accord_backend_count(void) {
  int size = 0;
  status_of(__func__, [&] { size = static_cast<int>(usable_backends().size()); });
  return size;
}

const char* accord_backend_name(int index) {
  const std::string* name = nullptr;
  status_of(__func__, [&] { name = element_or_null(usable_backends(), index); });
  return name != nullptr ? name->c_str() : nullptr;
}

const char* accord_active_backend(void) {
  const Backend* backend = nullptr;
  status_of(__func__, [&] { backend = chosen_backend(); });
  return backend != nullptr ? backend->name.c_str() : nullptr;
}

const char* accord_device_name(int device) {
  const DeviceInfo* info = nullptr;
  status_of(__func__, [&] {
    if (const Backend* backend = chosen_backend()) info = element_or_null(backend->devices, device);
  });
  return info != nullptr ? info->name.c_str() : nullptr;
}

const char* accord_error_message(void) { return stored_error().message; }

const accord_setting_t* accord_setting(int index) { return element_or_null(setting_table(), index); }

long long accord_counter(const char* name) { return name != nullptr ? counter_value(name) : -1; }
