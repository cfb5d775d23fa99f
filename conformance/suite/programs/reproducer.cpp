#include <fmt/args.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "accord/testing/functions.h"
#include "embedded_files.hpp"
#include "programs/program.hpp"

namespace accord::check {
namespace {

std::string c_prototypes(Interface interface) {
#define ACCORD_PROTOTYPE(result, name, parameters, arguments) #result " " #name #parameters ";\n"
  if (runtime_of(interface) == Interface::acc)
    return "typedef int libsmm_acc_data_t;\n" ACCORD_ACC_FUNCTIONS(ACCORD_PROTOTYPE)
        ACCORD_LIBSMM_FUNCTIONS(ACCORD_PROTOTYPE);
  return "typedef int dbm_task_t;\n" ACCORD_OFFLOAD_FUNCTIONS(ACCORD_PROTOTYPE)
      ACCORD_DEVICE_FUNCTIONS(ACCORD_PROTOTYPE) ACCORD_DBM_FUNCTIONS(ACCORD_PROTOTYPE);
#undef ACCORD_PROTOTYPE
}

class CWriter {
 public:
  explicit CWriter(Interface interface) : interface_(interface) {}

  // Two functions, whose names end in the suffix.
  void add(const Program& calls, std::size_t suffix) {
    std::string on_backend, in_model;
    for (std::size_t begin = 0, end = 0; begin < calls.steps.size(); begin = end) {
      end = end_of_stretch(calls, begin);
      on_backend += stretch(calls, begin, end);
    }
    for (std::size_t number = 0; number < calls.steps.size(); ++number) {
      if (const std::string text = effect(calls, number); !text.empty()) in_model += "  " + text + "\n";
    }
    functions_ += fmt::format(
        "static void in_model_{0}(void) {{\n{1}}}\n\nstatic void on_backend_{0}(void) {{\n"
        "  memset(returned, 0, sizeof returned);\n{2}}}\n\n",
        suffix, in_model, on_backend);
  }

  std::string text() const { return lists_ + functions_; }

 private:
  std::string stretch(const Program& calls, std::size_t begin, std::size_t end) {
    std::set<int> awaited;
    for (std::size_t number = begin; number < end; ++number)
      awaited.insert(calls.steps[number].after.begin(), calls.steps[number].after.end());
    std::string text;
    std::array<CallOfEachThread, kTeamSize> known_by{};
    for (std::size_t number = begin; number < end; ++number) {
      const Step& call = calls.steps[number];
      const Operation& row = operation(call.op);
      const char* form = row.spelling(interface_).in_c;
      std::string statement = filled(form != nullptr ? form : row.effect.in_c, call, number);
      if (call.thread == kSerial) {
        text += "  " + statement + "\n";
        continue;
      }
      for (int other = 0; other < kTeamSize; ++other) {
        const int before = call.after[other];
        if (before >= static_cast<int>(begin) &&
            std::exchange(known_by[call.thread][other], before + 1) != before + 1)
          statement = fmt::format("AFTER({}) {}", before, statement);
      }
      if (awaited.contains(static_cast<int>(number))) statement += fmt::format(" RETURNED({})", number);
      text += fmt::format("    ON({}) {}{{ {} }}\n", call.thread,
                          calls.threads == ThreadKind::team ? "" : "ALONE ", statement);
    }
    if (calls.steps[begin].thread == kSerial) return text;
    return fmt::format("  TEAM_OF({}) {{\n    activate(DEVICE);\n{}  }}\n",
                       team_size_of_stretch(calls, begin, end), text);
  }

  std::string effect(const Program& calls, std::size_t number) {
    const Step& call = calls.steps[number];
    const Operation& row = operation(call.op);
    if (row.operands.empty() || calls.buffers[call.operands[0].buffer].is_filler) return "";
    if (row.allocates()) return filled("{memory_base} = malloc({size});", call, number);
    if (row.frees()) return filled("free({memory_base});", call, number);
    if (row.effect.in_c == nullptr || (call.operands[0].size == 0 && call.op != Op::host_check)) return "";
    return (row.may_decline ? fmt::format("if (!declined[{}]) ", number) : "") +
           filled(row.effect.in_c, call, number);
  }

  std::string list_name(const Step& call) {
    const std::vector<int> list = call.work->list(call.content);
    const auto [entry, is_new] = list_names_.emplace(list, fmt::format("list_{}", list_names_.size()));
    if (is_new)
      lists_ += fmt::format("static const int {}[] = {{{}}};\n", entry->second, fmt::join(list, ", "));
    return entry->second;
  }

  std::string filled(const char* form, const Step& call, std::size_t number) {
    const Operation& row = operation(call.op);
    fmt::dynamic_format_arg_store<fmt::format_context> names;
    const auto define = [&](const std::string& name, const auto& value) {
      names.push_back(fmt::arg(name.c_str(), fmt::to_string(value)));
    };
    define("function", std::string(row.spelling(interface_).function));
    define("number", number);
    define("size", call.operands[0].size);
    define("value", call.value);
    define("type", static_cast<int>(call.type));
    define("stream", fmt::format("stream[{}]", call.stream));
    define("event", fmt::format("event[{}]", call.event));
    if (call.op == Op::host_list) define("list", list_name(call));
    if (row.is_kernel()) {
      const KernelWork& work = *call.work;
      define("entries", work.entries()), define("skipped", work.skipped()),
          define("one_shape", work.one_shape()), define("limit", work.limit());
      define("slack", work.one_shape() ? 0 : call.value);
      define("m", work.largest().m), define("n", work.largest().n), define("k", work.largest().k);
    }
    for (std::size_t i = 0; i < row.operands.size(); ++i) {
      const std::string name = row.operands[i].name;
      const Step::Place place = call.operands[i];
      define(name, fmt::format("AT(memory[{}], {})", place.buffer, place.offset));
      define(name + "_base", fmt::format("memory[{}]", place.buffer));
      define(name + "_offset", place.offset);
    }
    return fmt::vformat(form, names);
  }

  Interface interface_;
  std::map<std::vector<int>, std::string> list_names_;
  std::string lists_;
  std::string functions_;
};

}  // namespace

std::string as_c_program(const std::vector<Program>& programs, const Job& job, bool device_calls) {
  CWriter writer(job.interface);
  std::string rounds;
  int streams = 0, events = 0;
  std::size_t buffers = 1, most_calls = 1;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    writer.add(programs[i], i);
    rounds += fmt::format("    on_backend_{0}(), in_model_{0}();\n", i);
    buffers = std::max(buffers, programs[i].buffers.size());
    most_calls = std::max(most_calls, programs[i].steps.size());
    for (const Step& call : programs[i].steps)
      streams = std::max(streams, call.stream), events = std::max(events, call.event);
  }
  const bool kernels = job.interface != runtime_of(job.interface);
  const std::string settings = fmt::format(
      "#define ACC {:d}\n#define KERNELS {:d}\n#define DEVICE_CALLS {:d}\n#define ACCORD_NONE void\n"
      "#define PATTERNS {:#x}\n"
      "enum {{ DEVICE = {}, THREADS = {}, STREAMS = {}, EVENTS = {}, BUFFERS = {}, CALLS = {} }};\n\n{}",
      runtime_of(job.interface) == Interface::acc, kernels, device_calls, fmt::join(kPatterns, ", "),
      job.device, kTeamSize, streams + 1, events + 1, buffers, most_calls, c_prototypes(job.interface));
  std::string program(embedded_file("reproducer.c.in"));
  for (const auto& [mark, text] :
       {std::pair{std::string("@settings@"), settings},
        {"@rounds@", rounds},
        {"@kernels@", kernels ? std::string(embedded_file("reproducer_kernels.c.in")) : ""},
        {"@programs@", writer.text()}}) {
    program.replace(program.find(mark), mark.size(), text);
  }
  return program;
}

}  // namespace accord::check
