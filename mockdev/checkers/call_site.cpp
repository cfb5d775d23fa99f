#include "checkers/call_site.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <unordered_map>

#include "config/record.hpp"

namespace accord::mock {
namespace {

constexpr std::size_t kMostFrames = 32;
constexpr std::size_t kMostShortcuts = 64;

// Unwinding costs several times as much as a command. So an unwound stack is remembered with the places
// of its return addresses, and it is recognised again by looking at those places.
struct Shortcut {
  std::vector<const std::uintptr_t*> places;
  const CallSite* site = nullptr;

  // Each match proves that the next frame exists, so this never reads beyond the live stack.
  __attribute__((no_sanitize("address"))) bool fits() const {
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (*places[i] != site->addresses[i]) return false;
    }
    return true;
  }
};

struct StackWalk {
  std::uintptr_t above;
  std::vector<std::uintptr_t> addresses;
  Shortcut shortcut;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* data) {
  auto& walk = *static_cast<StackWalk*>(data);
  const std::uintptr_t frame = _Unwind_GetCFA(context);
  if (frame <= walk.above || _Unwind_GetIP(context) == 0) return _URC_NO_REASON;
  // A frame that a signal interrupted is at its instruction, where all others are behind theirs.
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  walk.addresses.push_back(address + (interrupted != 0 ? 1 : 0));
  // Where a call instruction pushes it. On other processors fits() fails, and every stack is unwound.
  walk.shortcut.places.push_back(reinterpret_cast<const std::uintptr_t*>(frame) - 1);
  return walk.addresses.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Empty for the driver's own code and the loader's.
std::string frame_at(std::uintptr_t address) {
  Dl_info driver{};
  dladdr(reinterpret_cast<void*>(&current_site), &driver);
  Dl_info info{};
  link_map* module = nullptr;
  if (dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) ==
      0)
    return "";
  const std::string_view name = module->l_name;
  if (info.dli_fbase == driver.dli_fbase || name.find("libOpenCL.so") != std::string_view::npos) return "";
  std::error_code error;
  const auto path = std::filesystem::canonical(name.empty() ? "/proc/self/exe" : name, error);
  return Frame{.file = error ? info.dli_fname : path.string(),
               .function = info.dli_sname != nullptr ? info.dli_sname : "",
               .offset = address - module->l_addr}
      .encoded();
}

}  // namespace

const std::vector<std::string>& CallSite::frames() const {
  if (!described.empty()) return described;
  for (const std::uintptr_t address : addresses) {
    // One byte back is inside the call, and so on its line.
    const std::string frame = frame_at(address - 1);
    if (!frame.empty()) described.push_back(frame);
  }
  return described;
}

__attribute__((noinline)) const CallSite* current_site() {
  static auto& sites = *new std::map<std::vector<std::uintptr_t>, CallSite>;
  static auto& by_depth = *new std::unordered_map<std::uintptr_t, std::vector<Shortcut>>;
  const auto depth = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  std::vector<Shortcut>& shortcuts = by_depth[depth];
  for (const Shortcut& shortcut : shortcuts) {
    if (shortcut.fits()) return shortcut.site;
  }
  StackWalk walk{.above = depth, .addresses = {}, .shortcut = {}};
  _Unwind_Backtrace(visit_frame, &walk);
  CallSite& site = sites[walk.addresses];
  site.addresses = std::move(walk.addresses);
  walk.shortcut.site = &site;
  if (!site.addresses.empty() && walk.shortcut.fits()) {
    if (shortcuts.size() == kMostShortcuts) shortcuts.erase(shortcuts.begin());
    shortcuts.push_back(std::move(walk.shortcut));
  }
  return &site;
}

}  // namespace accord::mock
