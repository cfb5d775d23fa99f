#include "launcher/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace accord::mock {
namespace {

struct RawFrame {
  explicit RawFrame(const std::string& text) {
    const size_t first = text.find(' ');
    const size_t second = text.find(' ', first + 1);
    offset = text.substr(0, first);
    symbol = text.substr(first + 1, second - first - 1);
    module = text.substr(second + 1);
  }

  std::string offset, symbol, module;
};

struct SourcePlace {
  std::string function, file;
  int line = 0;
};

// For each offset, the place and then those that it was inlined into.
using Places = std::map<std::uint64_t, std::vector<SourcePlace>>;

std::string base_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

// "ns::f(int) const" becomes "ns::f".
std::string without_parameters(std::string name) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (size_t at = 0; (at = name.find(anonymous)) != std::string::npos;) name.erase(at, anonymous.size());
  return name.substr(0, name.starts_with("operator()") ? 10 : name.find('('));
}

Places places_in(const std::string& module, const std::set<std::string>& offsets) {
  support::Invocation command{
      .words = {"addr2line", "-afiC", "-e", module}, .timeout_seconds = 120, .output_limit = 1 << 26};
  command.words.insert(command.words.end(), offsets.begin(), offsets.end());
  std::vector<std::string> lines;
  try {
    lines = support::split(support::run(command).output, '\n');
  } catch (const support::InputError&) {
    return {};
  }
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("addr2line:"); });
  Places places;
  std::vector<SourcePlace>* current = nullptr;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i].starts_with("0x")) {
      current = &places[std::strtoull(lines[i].c_str(), nullptr, 16)];
    } else if (current != nullptr) {
      const std::string& where = lines[i + 1];
      const size_t colon = where.rfind(':');
      current->push_back(
          {without_parameters(lines[i]), where.substr(0, colon), std::atoi(where.c_str() + colon + 1)});
      ++i;
    }
  }
  return places;
}

// The functions of the interfaces in spec/. What lies inside them is the backend's, not the caller's.
bool is_interface_function(const std::string& name) {
  constexpr std::array<std::string_view, 5> prefixes = {
      "c_dbcsr_acc_", "libsmm_acc_", "libxstream_", "c_calculate_norms", "dbm_multiply_gpu_launch_kernel"};
  return (name.starts_with("offload") && std::isupper(static_cast<unsigned char>(name[7])) != 0) ||
         std::any_of(prefixes.begin(), prefixes.end(),
                     [&name](std::string_view p) { return name.starts_with(p); });
}

void describe_step(Finding::Step& step, std::map<std::string, Places>& modules) {
  std::vector<SourcePlace> stack;
  std::vector<std::string> frames;
  for (const std::string& text : step.frames) {
    const RawFrame frame(text);
    std::vector<SourcePlace> places = modules[frame.module][std::strtoull(frame.offset.c_str(), nullptr, 16)];
    if (places.empty()) places.push_back({"??", "", 0});
    for (SourcePlace& place : places) {
      if (place.function == "??") place.function = frame.symbol;
      if (place.line == 0) place.file.clear();
      // A signal handler's stack starts in the C library.
      if (stack.empty() && base_name(frame.module).starts_with("libc.so")) continue;
      frames.push_back(
          place.line > 0 ? fmt::format("{} ({}:{})", place.function, base_name(place.file), place.line)
                         : fmt::format("{} ({}+{})", place.function, base_name(frame.module), frame.offset));
      stack.push_back(place);
    }
  }
  step.frames = std::move(frames);
  if (stack.empty()) return;
  size_t shown = 0;
  for (size_t i = 0; i + 1 < stack.size(); ++i) {
    if (!is_interface_function(stack[i].function)) continue;
    step.call = stack[i].function;
    shown = i + 1;
  }
  step.origin = step.frames[shown];
  step.file = stack[shown].file;
  step.line = stack[shown].line;
}

}  // namespace

void look_up_frames(const std::vector<Finding*>& findings) {
  std::map<std::string, std::set<std::string>> offsets;
  for (const Finding* finding : findings) {
    for (const Finding::Step& step : finding->steps) {
      for (const std::string& frame : step.frames)
        offsets[RawFrame(frame).module].insert(RawFrame(frame).offset);
    }
  }
  std::map<std::string, Places> modules;
  for (const auto& [module, wanted] : offsets) modules[module] = places_in(module, wanted);
  for (Finding* finding : findings) {
    for (Finding::Step& step : finding->steps) describe_step(step, modules);
  }
}

}  // namespace accord::mock
