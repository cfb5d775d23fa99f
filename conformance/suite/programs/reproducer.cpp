#include <fmt/format.h>

#include <map>

#include "accord/testing/functions.h"
#include "embedded_files.hpp"
#include "harness/team.hpp"
#include "programs/program.hpp"

namespace accord::check {
namespace {

std::string c_statement(const Step& call) {
  static const std::map<Op, const char*> kForms = {
      {Op::host_write, "host_write({to}, {at}, {n}, {value});"},
      {Op::host_check, "host_check({from}, {from_at}, {n}, __LINE__);"},
      {Op::upload, "UPLOAD({to}, {at}, {from}, {from_at}, {n}, {s});"},
      {Op::download, "DOWNLOAD({to}, {at}, {from}, {from_at}, {n}, {s});"},
      {Op::copy, "COPY({to}, {at}, {from}, {from_at}, {n}, {s});"},
      {Op::zero, "ZERO({to}, {at}, {n}, {s});"},
      {Op::fill, "FILL({to}, {at}, {value}, {n}, {s});"},
      {Op::hold, "HOLD({s});"},
      {Op::record, "RECORD({e}, {s});"},
      {Op::wait, "WAIT({s}, {e});"},
      {Op::event_sync, "EVENT_SYNC({e});"},
      {Op::poll, "POLL({e});"},
      {Op::stream_sync, "STREAM_SYNC({s});"},
      {Op::device_sync, "DEVICE_SYNC();"},
      {Op::renew_memory, "RENEW_MEMORY({to});"},
      {Op::renew_stream, "RENEW_STREAM({s});"},
      {Op::renew_event, "RENEW_EVENT({e});"},
      {Op::sync_upload, "SYNC_UPLOAD({to}, {at}, {from}, {from_at}, {n});"},
      {Op::sync_download, "SYNC_DOWNLOAD({to}, {at}, {from}, {from_at}, {n});"},
      {Op::sync_memset, "SYNC_MEMSET({to}, {at}, {value}, {n});"}};
  return fmt::format(fmt::runtime(kForms.at(call.op)), fmt::arg("to", call.to),
                     fmt::arg("at", call.to_offset), fmt::arg("from", call.from),
                     fmt::arg("from_at", call.from_offset), fmt::arg("n", call.size),
                     fmt::arg("value", call.value), fmt::arg("s", call.stream), fmt::arg("e", call.event));
}

std::string c_prototypes(Interface interface) {
#define ACCORD_PROTOTYPE(result, name, parameters, arguments) #result " " #name #parameters ";\n"
  if (interface == Interface::acc) return ACCORD_ACC_FUNCTIONS(ACCORD_PROTOTYPE);
  return ACCORD_OFFLOAD_FUNCTIONS(ACCORD_PROTOTYPE) ACCORD_DEVICE_FUNCTIONS(ACCORD_PROTOTYPE);
#undef ACCORD_PROTOTYPE
}

}  // namespace

std::string as_c_program(const std::vector<Step>& calls, Interface interface, int device, bool device_calls) {
  const std::string settings = fmt::format(
      "#define ACCORD_NONE void\n#define USE_ACC {:d}\n#define USE_DEVICE_CALLS {:d}\n"
      "enum {{ DEVICE = {}, THREADS = {}, STREAMS = {}, EVENTS = {}, BUFFERS = {}, SIZE = {}, FILLER = {}, "
      "FILLER_COPIES = "
      "{} }};\n\n{}",
      interface == Interface::acc, device_calls, device, kTeamSize, kProgramStreams, kProgramEvents,
      kProgramBuffers, kProgramBufferSize, kProgramFillerSize, kProgramFillerCopies, c_prototypes(interface));
  std::string statements;
  for (const Step& call : calls) {
    statements += call.thread < 0
                      ? fmt::format("  {}\n", c_statement(call))
                      : fmt::format("  ON({}) {{ ACTIVATE(); {} }}\n", call.thread, c_statement(call));
  }

  std::string program(embedded_file("reproducer.c.in"));
  for (const auto& [mark, text] : {std::pair{std::string("@settings@"), settings}, {"@calls@", statements}}) {
    program.replace(program.find(mark), mark.size(), text);
  }
  return program;
}

}  // namespace accord::check
