#include "launcher/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "launcher/debug_info.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

struct Place : SourcePlace {
  std::string module;  // empty for a kernel or a script
  std::uint64_t offset;
};

std::string base_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string text_of(const Place& place) {
  const std::string function = place.function.empty() ? "?" : place.function;
  return support::one_line(
      place.line > 0 || place.module.empty()
          ? fmt::format("{} ({}:{})", function, base_name(place.file), place.line)
          : fmt::format("{} ({}+{:#x})", function, base_name(place.module), place.offset));
}

std::vector<Place> places_of(const std::vector<std::string>& frames) {
  std::vector<Place> places;
  for (const std::string& text : frames) {
    const Frame frame = Frame::decode(text);
    if (frame.is_source()) {
      places.push_back({{frame.function, frame.file, frame.line}, "", 0});
      continue;
    }
    // A signal handler's stack starts in the C library.
    if (places.empty() && base_name(frame.file).starts_with("libc.so")) continue;
    for (const SourcePlace& source : source_places(frame.file, frame.offset))
      places.push_back({source, frame.file, frame.offset});
    // The driver's name for it holds even if the file has been removed since.
    if (places.back().function.empty()) places.back().function = function_name(frame.function);
  }
  return places;
}

// The functions of the interfaces in spec/. What lies inside them is the backend's, not the caller's.
bool is_interface_function(const std::string& name) {
  constexpr std::array<std::string_view, 5> kPrefixes = {
      "c_dbcsr_acc_", "libsmm_acc_", "libxstream_", "c_calculate_norms", "dbm_multiply_gpu_launch_kernel"};
  return (name.starts_with("offload") && std::isupper(static_cast<unsigned char>(name[7])) != 0) ||
         std::ranges::any_of(kPrefixes,
                             [&name](std::string_view prefix) { return name.starts_with(prefix); });
}

// Code that came with the system or with Python, such as CLBlast, opencl.hpp or PyOpenCL.
bool is_installed(const Place& place) {
  const auto within = [](const std::string& path) {
    constexpr std::array<std::string_view, 4> kStarts = {"/usr/lib", "/lib/", "/lib64/", "/usr/include/"};
    constexpr std::array<std::string_view, 5> kParts = {"/lib/python", "/site-packages/", "/dist-packages/",
                                                        "/libffi", "<frozen "};
    return std::ranges::any_of(kStarts,
                               [&path](std::string_view start) { return path.starts_with(start); }) ||
           std::ranges::any_of(kParts,
                               [&path](std::string_view part) { return path.find(part) != path.npos; });
  };
  // Clang makes a launch a call of such a stub, which has the line of the kernel.
  return within(place.module) || within(place.file) ||
         place.function.find("__device_stub__") != std::string::npos;
}

void describe_step(Finding::Step& step) {
  const std::vector<Place> places = places_of(step.frames);
  step.frames.clear();
  if (places.empty()) return;
  auto caller = places.begin();
  for (auto place = places.begin(); place != places.end(); ++place) {
    step.frames.push_back(text_of(*place));
    step.symbols.insert(step.symbols.end(), place->symbols.begin(), place->symbols.end());
    // A frame with a source line does not show its library, which a suppression may name all the same.
    if (!place->module.empty()) step.symbols.push_back(base_name(place->module));
    if (place + 1 == places.end() || !is_interface_function(place->function)) continue;
    step.call = place->function;
    caller = place + 1;
  }
  // Beyond a script there is only its interpreter.
  const auto is_source = [](const Place& place) { return place.module.empty(); };
  const auto script = std::find_if(caller, places.end(), is_source);
  const auto end = std::find_if_not(script, places.end(), is_source);
  const auto own = std::find_if_not(caller, end, is_installed);
  const Place& shown = own != end ? *own : script != end ? *script : *caller;
  step.origin = text_of(shown);
  step.file = shown.line > 0 ? shown.file : "";
  step.line = shown.line;
  step.module = shown.module;
}

}  // namespace

void look_up_frames(Finding& finding) {
  for (Finding::Step& step : finding.steps) describe_step(step);
}

}  // namespace accord::mock
