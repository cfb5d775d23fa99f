// <accord/accord.h>
#include "api/boundary.hpp"
#include "runtime/counters.hpp"
#include "runtime/device_groups.hpp"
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
  translate_errors(__func__, [&] { size = static_cast<int>(usable_group_names().size()); });
  return size;
}

const char* accord_backend_name(int index) {
  const std::string* name = nullptr;
  translate_errors(__func__, [&] { name = element_or_null(usable_group_names(), index); });
  return name != nullptr ? name->c_str() : nullptr;
}

const char* accord_active_backend(void) {
  const DeviceGroup* group = nullptr;
  translate_errors(__func__, [&] { group = chosen_group(); });
  return group != nullptr ? group->name.c_str() : nullptr;
}

const char* accord_device_name(int device) {
  const DeviceInfo* info = nullptr;
  translate_errors(__func__, [&] {
    if (const DeviceGroup* group = chosen_group()) info = element_or_null(group->devices, device);
  });
  return info != nullptr ? info->name.c_str() : nullptr;
}

const char* accord_error_message(void) { return stored_error().message; }

const accord_setting_t* accord_setting(int index) { return element_or_null(setting_table(), index); }

long long accord_counter(const char* name) { return name != nullptr ? counter_value(name) : -1; }

int accord_count(const char* name, long long amount) {
  return translate_errors(__func__, [&] { count_by_name(&output(name, "name"), amount); });
}

int accord_offloads(const char* part) {
  bool offloads = false;
  const int status = translate_errors(__func__, [&] {
    const std::string_view name = &output(part, "part");
    if (name != "grid" && name != "pw")
      throw Error(text("the part is \"", name, "\", but must be grid or pw"));
    const Placement placement = name == "grid" ? settings().grid : settings().plane_waves;
    offloads = placement == Placement::device;
    if (placement != Placement::automatic || library().devices().empty()) return;
    const DeviceInfo& device = library().active().info();
    offloads = !device.is_cpu && device.has_doubles;
  });
  return status != 0 ? status : int{offloads};
}

int accord_is_pinned(const void* host_pointer, size_t size) {
  bool pinned = false;
  const int status = translate_errors(
      __func__, [&] { pinned = library().memory().pinned(host_pointer, size, "host memory") != nullptr; });
  return status != 0 ? status : int{pinned};
}

void accord_abort(const char* function, const char* message) {
  translate_errors(function != nullptr ? function : __func__,
                   [&] { throw Error(&output(message, "message")); });
  std::abort();
}
