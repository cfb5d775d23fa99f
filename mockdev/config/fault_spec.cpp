#include "config/fault_spec.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "config/calls.hpp"
#include "support/error.hpp"
#include "support/options.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

using support::InputError;
using Words = std::vector<std::string>;

// In the order of FaultKind.
Words fault_kinds() {
  return {"oom", "late-oom", "command", "device-lost", "build", "slow-build", "stall", "bit-flip"};
}

Words keys_for(FaultKind kind) {
  Words keys = {"nth", "probability", "times", "persist"};
  const auto add = [&keys](const Words& more) { keys.insert(keys.end(), more.begin(), more.end()); };
  if (kind != FaultKind::build && kind != FaultKind::slow_build) add({"min-size", "max-size"});
  if (kind == FaultKind::oom || kind == FaultKind::late_oom) add({"device"});
  if (kind == FaultKind::oom) add({"on"});
  if (kind == FaultKind::command || kind == FaultKind::device_lost || kind == FaultKind::stall ||
      kind == FaultKind::bit_flip) {
    add({"on", "device", "queue"});
  }
  if (kind == FaultKind::call || kind == FaultKind::command) add({"code"});
  if (kind == FaultKind::stall || kind == FaultKind::slow_build) add({"delay"});
  return keys;
}

void read_kind(const std::string& word, FaultSpec& fault) {
  Words words = fault_kinds();
  for (size_t i = 0; i < words.size(); ++i) {
    if (!support::same_name(word, words[i])) continue;
    fault.kind = static_cast<FaultKind>(i);
    return;
  }
  fault.subjects.reset();
  bool known = false;
  for (size_t i = 0; i < all_calls().size(); ++i) {
    words.emplace_back(all_calls()[i].name);
    if (fnmatch(word.c_str(), all_calls()[i].name, FNM_CASEFOLD) != 0) continue;
    known = true;
    fault.subjects[i] = !all_calls()[i].failures.empty();
  }
  // Only now, so that a pattern which fits a driver's function does not also count the calls around it.
  if (!known) fault.kind = FaultKind::library_call;
  for (size_t i = 0; i < kLibraryCalls.size() && fault.kind == FaultKind::library_call; ++i) {
    words.emplace_back(kLibraryCalls[i].name);
    fault.subjects[i] = fnmatch(word.c_str(), kLibraryCalls[i].name, FNM_CASEFOLD) == 0;
    known = known || fault.subjects[i];
  }
  if (!known) throw InputError(support::unknown_word("kind or function", word, words));
  if (fault.subjects.none()) throw InputError("that function has no failure to inject");
}

int read_code(const std::string& text, FaultSpec& fault) {
  const auto named = [&text](const ErrorCode& error) {
    return support::same_name(text, error.name) || text == std::to_string(error.code);
  };
  Words names;
  std::optional<int> code;
  const auto offers = [&](const std::vector<ErrorCode>& errors) {
    for (const ErrorCode& error : errors) {
      if (std::ranges::find(names, error.name) == names.end()) names.emplace_back(error.name);
      if (named(error)) code = error.code;
    }
    return std::ranges::any_of(errors, named);
  };
  if (fault.kind == FaultKind::command) offers(all_command_failures());
  for (size_t i = 0; i < all_calls().size() && fault.kind == FaultKind::call; ++i) {
    if (fault.subjects[i] && !offers(all_calls()[i].failures)) fault.subjects.reset(i);
  }
  if (code) return *code;
  throw InputError(fmt::format("\"{}\" is not a code that it may return; the choices are {}",
                               support::printable(text), support::join(names, ", ")));
}

void read_subject(const std::string& text, FaultSpec& fault) {
  Words names(kCommandNames.begin(), kCommandNames.end() - 1);
  if (fault.kind == FaultKind::oom) names = {"device", "pinned"};
  if (fault.kind == FaultKind::bit_flip) names = {"upload", "download", "copy"};
  fault.subjects.reset().set(support::choose_word("value", text, names));
}

void read_key(const std::string& key, const std::string& value, FaultSpec& fault) {
  constexpr std::uint64_t kMost = 1'000'000'000'000;
  if (key == "nth") fault.nth = support::parse_integer(key, value, 1, kMost);
  if (key == "times") fault.times = support::parse_integer(key, value, 1, kMost);
  if (key == "probability") fault.probability = support::parse_number(key, value, 0.0, 1.0);
  if (key == "persist") fault.persist = support::choose_word("value", value, {"false", "true"}) == 1;
  if (key == "min-size") fault.min_size = support::parse_bytes(value);
  if (key == "max-size") fault.max_size = support::parse_bytes(value);
  if (key == "device") fault.device = support::parse_integer(key, value, 0, kMaxDevices - 1);
  if (key == "queue") fault.queue = support::parse_integer(key, value, 1, kMost);
  if (key == "on") read_subject(value, fault);
  if (key == "code") fault.code = read_code(value, fault);
  if (key != "delay") return;
  const bool endless = fault.kind == FaultKind::stall && support::same_name(value, "forever");
  fault.delay = endless ? kForever : support::parse_nanoseconds(value);
  if (!endless && fault.delay > 1000 * 3600'000'000'000) throw InputError("delay is at most 1000 h");
}

FaultSpec parse_fault_parts(std::string_view text) {
  if (text.size() > kMaxFaultText) throw InputError(fmt::format("longer than {} bytes", kMaxFaultText));
  if (support::printable(text) != text) throw InputError("it holds bytes that are not text");
  FaultSpec fault;
  fault.text = text;
  const size_t colon = std::min(text.find(':'), text.size());
  read_kind(std::string(support::trim(text.substr(0, colon))), fault);

  const Words keys = keys_for(fault.kind);
  std::map<std::string, std::string> given;
  for (const std::string& part : support::split(text.substr(std::min(colon + 1, text.size())), ',')) {
    if (support::trim(part).empty()) continue;
    const size_t equals = part.find('=');
    const std::string& key = keys[support::choose_word("key", support::trim(part.substr(0, equals)), keys)];
    if (equals == std::string::npos && key != "persist") throw InputError(key + " needs a value");
    const std::string value(equals == std::string::npos ? "true" : support::trim(part.substr(equals + 1)));
    if (!given.emplace(key, value).second) throw InputError(key + " is given twice");
    read_key(key, value, fault);
  }

  if (fault.persist && given.contains("times")) throw InputError("persist and times exclude each other");
  if (fault.min_size > fault.max_size) throw InputError("min-size is above max-size");
  if (fault.persist || (fault.probability && !given.contains("times"))) fault.times = UINT64_MAX;
  const bool of_call = fault.kind == FaultKind::call || fault.kind == FaultKind::library_call;
  if (of_call && (given.contains("min-size") || given.contains("max-size"))) {
    for (size_t i = 0; i < fault.subjects.size(); ++i) {
      if (!fault.subjects[i]) continue;
      fault.subjects[i] =
          fault.kind == FaultKind::call ? all_calls()[i].takes_size : kLibraryCalls[i].takes_size;
    }
    if (fault.subjects.none()) throw InputError("that function takes no size");
  }
  return fault;
}

}  // namespace

FaultSpec parse_fault(std::string_view text) {
  try {
    return parse_fault_parts(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("fault \"{}\": {}", support::one_line(text.substr(0, 80)), error.what()));
  }
}

}  // namespace accord::mock
