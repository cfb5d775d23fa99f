#include "config/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>

#include "config/fault_spec.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace accord::mock {
namespace {

using support::Config;

constexpr std::uint64_t kTiB = 1ULL << 40;
constexpr Nanoseconds kLongestSetting = 24 * 3600'000'000'000;

// How one value is read and written.
struct Binding {
  std::function<void(const Config&)> read;
  std::function<std::string()> write;
};

struct Option {
  std::string key;
  Binding value;
  std::string meaning;
};

struct Section {
  std::string path;
  std::vector<Option> options;
};

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= 0x20 && c != 0x7f && c != '"' && c != '\\';
    result += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\u{:04X}", c);
  }
  return result + '"';
}

Binding bind_text(std::string& field) {
  return {[&field](const Config& c) { field = c.text(); }, [&field] { return toml_string(field); }};
}

Binding bind_flag(bool& field) {
  return {[&field](const Config& c) { field = c.boolean(); }, [&field] { return field ? "true" : "false"; }};
}

template <class Integer>
Binding bind_integer(Integer& field, std::int64_t least, std::int64_t most) {
  return {[=, &field](const Config& c) { field = static_cast<Integer>(c.integer(least, most)); },
          [&field] { return std::to_string(field); }};
}

Binding bind_number(double& field, double least, double most) {
  return {[=, &field](const Config& c) { field = c.number(least, most); },
          [&field] { return fmt::format("{}", field); }};
}

Binding bind_size(std::uint64_t& field, std::uint64_t least, std::uint64_t most) {
  return {[=, &field](const Config& c) {
            field = c.bytes();
            if (field >= least && field <= most) return;
            c.fail(fmt::format("expected a size from {} to {}", support::format_bytes(least),
                               support::format_bytes(most)));
          },
          [&field] {
            const std::string rounded = support::format_bytes(field);
            return toml_string(support::parse_bytes(rounded) == field ? rounded : fmt::format("{} B", field));
          }};
}

Binding bind_time(Nanoseconds& field) {
  return {[&field](const Config& c) {
            field = c.nanoseconds();
            if (field > kLongestSetting) c.fail("expected a time of at most 24 h");
          },
          [&field] {
            const std::string rounded = support::format_nanoseconds(field);
            const bool exact = support::parse_nanoseconds(rounded) == field;
            return toml_string(exact ? rounded : fmt::format("{} ns", field));
          }};
}

Binding bind_bandwidth(double& field) {
  return {[&field](const Config& c) {
            field = c.bytes_per_second();
            if (field < 1) c.fail("expected at least 1 B/s");
          },
          [&field] {
            const std::string rounded = fmt::format("{:.6g} GB/s", field / 1e9);
            const bool exact = support::parse_bytes_per_second(rounded) == field;
            return toml_string(exact ? rounded : fmt::format("{} B/s", field));
          }};
}

template <class Enum, std::size_t Count>
Binding bind_choice(Enum& field, const char* noun, const std::array<const char*, Count>& names) {
  return {[=, &field](const Config& c) {
            field = static_cast<Enum>(c.choice(noun, {names.begin(), names.end()}));
          },
          [=, &field] { return toml_string(names.at(static_cast<size_t>(field))); }};
}

Binding bind_warp_size(int& field) {
  return {[&field](const Config& c) {
            field = static_cast<int>(c.integer(32, 64));
            if (field % 32 != 0) c.fail("expected 32 or 64");
          },
          [&field] { return std::to_string(field); }};
}

Binding bind_version(int& field) {
  return {[&field](const Config& c) {
            const double version = c.number(1, 9);
            if (version != 1.2 && version != 3) c.fail("expected 1.2 or 3.0");
            field = version == 3 ? 300 : 120;
          },
          [&field] { return field == 300 ? "\"3.0\"" : "\"1.2\""; }};
}

Binding bind_faults(std::vector<std::string>& field) {
  return {[&field](const Config& c) {
            for (const Config& item : c.items()) {
              field.push_back(item.text());
              try {
                parse_fault(field.back());
              } catch (const support::InputError& error) {
                item.fail(error.what());
              }
            }
          },
          [&field] {
            std::vector<std::string> specs(field.size());
            std::transform(field.begin(), field.end(), specs.begin(), toml_string);
            return "[" + support::join(specs, ", ") + "]";
          }};
}

Binding bind_delays(std::set<CommandNumber>& field) {
  return {[&field](const Config& c) {
            for (const Config& item : c.items()) {
              const std::optional<CommandNumber> command = parse_command_number(item.text());
              if (!command) item.fail("expected QUEUE:COMMAND, such as \"2:15\"");
              field.insert(*command);
            }
          },
          [&field] {
            std::string list;
            for (const CommandNumber& command : field) {
              list += fmt::format("{}\"{}:{}\"", list.empty() ? "\n" : ",\n", command.first, command.second);
            }
            return "[" + list + "]";
          }};
}

Section cost_section(const std::string& name, Cost& cost) {
  Section section{"timing." + name,
                  {{"enqueue", bind_time(cost.enqueue), "host time to enqueue one"},
                   {"latency", bind_time(cost.latency), "device time whatever the size"},
                   {"jitter", bind_number(cost.jitter, 0, 1), "device time varies by up to this fraction"}}};
  if (name == "kernel") {
    section.options.push_back({"items_per_second", bind_number(cost.rate, 1e-3, 1e18), "work-items"});
  } else if (name != "marker") {
    section.options.push_back({"bandwidth", bind_bandwidth(cost.rate), "bytes of the command"});
  }
  return section;
}

// The one table behind reading, writing and the manual.
std::vector<Section> sections_of(Settings& s) {
  DeviceSettings& device = s.device;
  DriverSettings& driver = s.driver;
  TimingSettings& timing = s.timing;
  return {
      {"",
       {{"description", bind_text(s.description), "for people"},
        {"seed", bind_integer(s.seed, 0, INT64_MAX), "decides every random choice"},
        {"schedule", bind_choice(s.schedule, "schedule", kScheduleNames), "lazy, eager or random"},
        {"patience", bind_time(s.patience), "real time that another thread gets to end a blocked wait"},
        {"poison", bind_choice(s.poison, "poison", kPoisonNames), "as --poison"},
        {"faults", bind_faults(s.faults), "as for --fault"},
        {"delays", bind_delays(s.delays), "as for --delay"}}},
      {"hazards",
       {{"enabled", bind_flag(s.hazards.enabled), "look for missing waits"},
        {"guard_host", bind_flag(s.hazards.guard_host), "as --guard-host"}}},
      {"kernels",
       {{"engine", bind_choice(s.kernels.engine, "engine", kKernelEngineNames), "as --kernels"},
        {"budget", bind_integer(s.kernels.budget, 0, INT64_MAX),
         "accesses that auto checks of each kernel"}}},
      {"device",
       {{"name", bind_text(device.name), "CL_DEVICE_NAME"},
        {"count", bind_integer(device.count, 0, kMaxDevices), "identical devices"},
        {"version", bind_version(device.version), "OpenCL 1.2 or 3.0"},
        {"compute_units", bind_integer(device.compute_units, 1, 1 << 16), "reported only"},
        {"compute_capability", bind_integer(device.compute_capability, 0, 999),
         "90 is NVIDIA's 9.0, with inline PTX"},
        {"warp_size", bind_warp_size(device.warp_size), "32 or 64, for HIP"},
        {"copy_engines", bind_integer(device.copy_engines, 0, 2), "2: one for each direction"},
        {"max_work_group_size", bind_integer(device.max_work_group_size, 1, 4096), "work-items"},
        {"memory", bind_size(device.memory, 1024, kTiB), "of each device"},
        {"max_allocation", bind_size(device.max_allocation, 1024, 128ULL << 30), "of one buffer"},
        {"pinned_memory", bind_size(device.pinned_memory, 0, kTiB), "for CL_MEM_ALLOC_HOST_PTR"},
        {"local_memory", bind_size(device.local_memory, 0, 256 << 10), "of a work-group"},
        {"alignment", bind_size(device.alignment, 128, 4096), "of sub-buffers"},
        {"fp64", bind_flag(device.fp64), "cl_khr_fp64"},
        {"int64_atomics", bind_flag(device.int64_atomics), "cl_khr_int64_*_atomics"},
        {"svm", bind_flag(device.svm), "coarse-grain SVM, with version 3.0"},
        {"out_of_order", bind_flag(device.out_of_order), "out-of-order queues"},
        {"unified_memory", bind_flag(device.unified_memory), "mapping copies nothing"}}},
      {"driver",
       {{"submit_on_flush", bind_flag(driver.submit_on_flush), "nothing starts before a flush"},
        {"stage_blocking_writes", bind_flag(driver.stage_blocking_writes), "they copy aside and return"},
        {"read_sources_late", bind_flag(driver.read_sources_late), "uploads are lazy in every schedule"},
        {"allocate_lazily", bind_flag(driver.allocate_lazily), "memory runs out at first use"},
        {"pin_in_device_memory", bind_flag(driver.pin_in_device_memory), "unless forced to the host"},
        {"fill_limit", bind_size(driver.fill_limit, 0, kTiB), "fills fail from this size; 0 is none"},
        {"backlog", bind_integer(driver.backlog, 1, 1 << 24), "pending commands before an enqueue waits"}}},
      {"timing",
       {{"call", bind_time(timing.call), "host time of any call"},
        {"wake", bind_time(timing.wake), "from the end of a command to the end of a wait"},
        {"handover", bind_time(timing.handover), "from a command to a waiting one on another engine"},
        {"flush_stall", bind_time(timing.flush_stall), "from flushed commands to the next in their queue"},
        {"build", bind_time(timing.build), "host time of a build, compile or link"},
        {"duplex", bind_number(timing.duplex, 1, 100), "slowdown while both copy engines work"}}},
      cost_section("upload", timing.upload),
      cost_section("download", timing.download),
      cost_section("pageable_upload", timing.pageable_upload),
      cost_section("pageable_download", timing.pageable_download),
      cost_section("copy", timing.copy),
      cost_section("fill", timing.fill),
      cost_section("kernel", timing.kernel),
      cost_section("marker", timing.marker)};
}

void read_section(const Config& table, const Section& section, const std::vector<Section>& all) {
  const std::string prefix = section.path.empty() ? "" : section.path + ".";
  std::vector<std::string> keys;
  if (section.path.empty()) keys.emplace_back("profile");
  for (const Option& option : section.options) keys.push_back(option.key);
  std::vector<const Section*> children;
  for (const Section& other : all) {
    const bool below = other.path.size() > prefix.size() && other.path.starts_with(prefix);
    if (!below || other.path.find('.', prefix.size()) != std::string::npos) continue;
    children.push_back(&other);
    keys.push_back(other.path.substr(prefix.size()));
  }
  table.allow_keys(keys);
  for (const Option& option : section.options) {
    if (const auto value = table.find(option.key)) option.value.read(*value);
  }
  for (const Section* child : children) {
    if (const auto inner = table.find(child->path.substr(prefix.size()))) read_section(*inner, *child, all);
  }
}

}  // namespace

std::optional<CommandNumber> parse_command_number(std::string_view text) {
  const std::vector<std::string> parts = support::split(text, ':');
  if (parts.size() != 2) return std::nullopt;
  std::array<std::uint64_t, 2> numbers{};
  for (size_t i = 0; i < numbers.size(); ++i) {
    const std::string_view part = support::trim(parts[i]);
    const char* end = std::from_chars(part.data(), part.data() + part.size(), numbers[i]).ptr;
    if (end != part.data() + part.size() || numbers[i] == 0) return std::nullopt;
  }
  return CommandNumber{numbers[0], numbers[1]};
}

void apply_scenario(const Config& file, Settings& settings) {
  const std::vector<Section> sections = sections_of(settings);
  read_section(file, sections.front(), sections);
  if (!std::has_single_bit(settings.device.alignment)) {
    file.at("device").at("alignment").fail("expected a power of two");
  }
}

std::string scenario_text(const Settings& settings) {
  Settings copy = settings;
  std::string text;
  for (const Section& section : sections_of(copy)) {
    if (!section.path.empty()) text += fmt::format("\n[{}]\n", section.path);
    for (const Option& option : section.options) {
      text += fmt::format("{:<35} # {}\n", option.key + " = " + option.value.write(), option.meaning);
    }
  }
  return text;
}

}  // namespace accord::mock
