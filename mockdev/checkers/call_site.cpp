#include "checkers/call_site.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <unordered_map>

#include "checkers/modules.hpp"
#include "config/record.hpp"

namespace accord::mock {
namespace {

constexpr std::size_t kMaxFrames = 32;
constexpr std::size_t kMaxShortcuts = 64;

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
  std::size_t programs_frames = 0;
};

bool is_drivers_code(std::uintptr_t address) {
  static const Span code = segment_at(reinterpret_cast<void*>(&current_site)).range;
  return boost::icl::contains(code, reinterpret_cast<const std::byte*>(address));
}

_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* data) {
  auto& walk = *static_cast<StackWalk*>(data);
  const std::uintptr_t frame = _Unwind_GetCFA(context);
  // Only at the start: a signal handler's stack may lie above the one that it interrupted.
  if ((walk.addresses.empty() && frame <= walk.above) || _Unwind_GetIP(context) == 0) return _URC_NO_REASON;
  // A frame that a signal interrupted is at its instruction, where all others are behind theirs.
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  walk.addresses.push_back(address + (interrupted != 0 ? 1 : 0));
  // Where a call instruction pushes it. On other processors fits() fails, and every stack is unwound.
  walk.shortcut.places.push_back(reinterpret_cast<const std::uintptr_t*>(frame) - 1);
  walk.programs_frames += is_drivers_code(address) ? 0 : 1;
  return walk.programs_frames < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Empty for the driver's own code and the loader's.
std::string encoded_frame(std::uintptr_t address) {
  Dl_info info{};
  link_map* module = nullptr;
  if (dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) ==
      0)
    return "";
  const std::string_view name = module->l_name;
  if (is_drivers_code(address) || name.find("libOpenCL.so") != std::string_view::npos) return "";
  std::error_code error;
  const auto path = std::filesystem::canonical(name.empty() ? "/proc/self/exe" : name, error);
  return Frame{.file = error ? info.dli_fname : path.string(),
               .function = info.dli_sname != nullptr ? info.dli_sname : "",
               .offset = address - module->l_addr}
      .encoded();
}

struct CodeFrame {
  std::string encoded;
  bool of_interpreter = false;
};

// Remembered, since dladdr searches all symbols of a module, and most stacks share their outer frames.
const CodeFrame& frame_at(std::uintptr_t address) {
  static auto& frames = *new std::unordered_map<std::uintptr_t, CodeFrame>;
  const auto [frame, fresh] = frames.try_emplace(address);
  if (fresh) frame->second = {encoded_frame(address), is_interpreter_code(reinterpret_cast<void*>(address))};
  return frame->second;
}

__attribute__((noinline)) const CallSite* native_site() {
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
    if (shortcuts.size() == kMaxShortcuts) shortcuts.erase(shortcuts.begin());
    shortcuts.push_back(std::move(walk.shortcut));
  }
  return &site;
}

}  // namespace

const std::vector<std::string>& CallSite::frames() const {
  if (!described.empty()) return described;
  const ScriptStack* unplaced = script;
  const auto place_script = [&] {
    if (unplaced != nullptr) described.insert(described.end(), unplaced->begin(), unplaced->end());
    unplaced = nullptr;
  };
  for (const std::uintptr_t address : addresses) {
    // One byte back is inside the call, and so on its line.
    const CodeFrame& frame = frame_at(address - 1);
    if (frame.of_interpreter) place_script();
    if (!frame.encoded.empty()) described.push_back(frame.encoded);
  }
  place_script();
  return described;
}

const CallSite* current_site() {
  const CallSite* native = native_site();
  const ScriptStack* script = current_script_stack();
  if (script == nullptr) return native;
  static auto& sites = *new std::map<std::pair<const CallSite*, const ScriptStack*>, CallSite>;
  const auto [site, fresh] = sites.try_emplace({native, script});
  if (fresh) site->second = {native->addresses, script, {}};
  return &site->second;
}

}  // namespace accord::mock
