#include "host/library_calls.hpp"

#include <algorithm>

#include "checkers/survey.hpp"
#include "checkers/tracer.hpp"
#include "host/machine.hpp"

namespace accord::mock {
namespace {

thread_local int library_call_depth = 0;

}  // namespace

bool enter_library_call(const char* name, std::uint64_t bytes) {
  if (library_call_depth++ > 0) return false;
  hold_script_stack(true);
  Machine& m = machine();
  if (m.tracer != nullptr) m.tracer->enter_library_call(name);
  const std::size_t call =
      std::ranges::find(kLibraryCalls, std::string_view(name), &LibraryCall::name) - kLibraryCalls.begin();
  if (call == kLibraryCalls.size()) return false;
  const std::uint64_t nth = ++m.ledger.library_calls[call];
  if (m.survey != nullptr) m.survey->called(kLibraryCalls[call].name, nth);
  const FaultSpec* fault = m.faults.strike({FaultKind::library_call, call, bytes});
  if (fault != nullptr) record_firing(m.journal, *fault, name);
  return fault != nullptr;
}

void leave_library_call() {
  if (library_call_depth == 0 || --library_call_depth > 0) return;
  if (Tracer* tracer = machine().tracer) tracer->leave_library_call();
  hold_script_stack(false);
}

}  // namespace accord::mock
