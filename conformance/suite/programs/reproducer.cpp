#include <fmt/args.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "accord/testing/functions.h"
#include "embedded_files.hpp"
#include "programs/program.hpp"

namespace accord::check {
namespace {

// The call, after its effect on the model.
std::string c_statements(const Step& call, Interface interface) {
  const Operation& row = operation(call.op);
  fmt::dynamic_format_arg_store<fmt::format_context> names;
  const auto define = [&](const std::string& name, const std::string& text) {
    names.push_back(fmt::arg(name.c_str(), text));
  };
  define("function", row.spelling(interface).function);
  define("size", std::to_string(call.size));
  define("value", std::to_string(call.value));
  define("numbers", fmt::to_string(fmt::join(list_of(call.content, call.value), ", ")));
  define("stream", fmt::format("stream[{}]", call.stream));
  define("event", fmt::format("event[{}]", call.event));
  for (std::size_t i = 0; i < row.operands.size(); ++i) {
    const std::string name = row.operands[i].name;
    const char* side = row.operands[i].side == Side::host ? "host" : "device";
    const auto [buffer, offset] = call.operands[i];
    define(name, fmt::format("AT({}[{}], {})", side, buffer, offset));
    define(name + "_base", fmt::format("{}[{}]", side, buffer));
    define(name + "_offset", std::to_string(offset));
    define(name + "_model", fmt::format("{}_model[{}] + {}", side, buffer, offset));
  }
  std::string statement = fmt::vformat(row.spelling(interface).in_c, names);
  if (row.effect.in_c == nullptr || !call.is_modelled()) return statement;
  const std::string effect = fmt::vformat(row.effect.in_c, names);
  return row.may_decline ? statement + " " + effect : effect + " " + statement;
}

std::string c_prototypes(Interface interface) {
#define ACCORD_PROTOTYPE(result, name, parameters, arguments) #result " " #name #parameters ";\n"
  if (runtime_of(interface) == Interface::acc)
    return "typedef int libsmm_acc_data_t;\n" ACCORD_ACC_FUNCTIONS(ACCORD_PROTOTYPE)
        ACCORD_LIBSMM_FUNCTIONS(ACCORD_PROTOTYPE);
  return "typedef int dbm_task_t;\n" ACCORD_OFFLOAD_FUNCTIONS(ACCORD_PROTOTYPE)
      ACCORD_DEVICE_FUNCTIONS(ACCORD_PROTOTYPE) ACCORD_DBM_FUNCTIONS(ACCORD_PROTOTYPE);
#undef ACCORD_PROTOTYPE
}

// As Backend::start does.
std::string c_start(Interface interface, const std::string& activate) {
  const std::string init = c_statements({.op = Op::init}, interface);
  if (runtime_of(interface) == Interface::offload) return activate.empty() ? "" : init + " " + activate;
  return fmt::format("int count; OK(c_dbcsr_acc_get_ndevices(&count)); ON(0) {{ {} {} }}", activate, init);
}

std::string c_stop(Interface interface) {
  if (!operation(Op::finalize).offered_by(interface)) return "";
  return fmt::format("ON(0) {{ {} }}", c_statements({.op = Op::finalize}, interface));
}

}  // namespace

std::string as_c_program(const std::vector<Step>& calls, const Job& job, bool device_calls) {
  const std::string settings = fmt::format(
      "#define ACCORD_NONE void\nenum {{ THREADS = {}, STREAMS = {}, EVENTS = {}, BUFFERS = {}, SIZE = {} "
      "}};\n\n{}",
      kTeamSize, kProgramStreams, kProgramEvents, kProgramBuffers, kProgramBufferSize,
      c_prototypes(job.interface));
  const bool activates = device_calls || runtime_of(job.interface) == Interface::acc;
  const std::string activate =
      activates ? c_statements({.op = Op::activate, .value = job.device}, job.interface) : "";
  std::string statements;
  for (const Step& call : calls) {
    const std::string text = c_statements(call, job.interface);
    statements += call.thread < 0 ? fmt::format("  {}\n", text)
                                  : fmt::format("  ON({}) {{ {} {} }}\n", call.thread, activate, text);
  }

  std::string program(embedded_file("reproducer.c.in"));
  for (const auto& [mark, text] : {std::pair{std::string("@settings@"), settings},
                                   {"@calls@", statements},
                                   {"@stop@", c_stop(job.interface)},
                                   {"@kernels@", job.interface == runtime_of(job.interface)
                                                     ? ""
                                                     : std::string(embedded_file("reproducer_kernels.c.in"))},
                                   {"@start@", c_start(job.interface, activate)}}) {
    program.replace(program.find(mark), mark.size(), text);
  }
  return program;
}

}  // namespace accord::check
