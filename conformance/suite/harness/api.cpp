#include "harness/api.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace accord::check {

CallInFlight& Symbol::begin_call() const {
  if (!exported()) throw FunctionMissing(fmt::format("needs {}, which the backend does not export", name_));
  CallInFlight& call = this_threads_call();
  std::strncpy(call.name.data(), name_, call.name.size() - 1);
  call.count = 0;
  ++call.number;
  return call;
}

void Symbol::last_call_failed(int code) {
  throw CallFailed(fmt::format("{} returned {}", this_threads_call().text(), code));
}

#define ACCORD_ADDRESS(result, name, ...) &this->name,

std::vector<const Symbol*> Api::functions_of(Interface interface) const {
  if (interface == Interface::offload) return {ACCORD_OFFLOAD_FUNCTIONS(ACCORD_ADDRESS)};
  if (interface == Interface::acc) return {ACCORD_ACC_FUNCTIONS(ACCORD_ADDRESS)};
  if (interface == Interface::libsmm) return {ACCORD_LIBSMM_FUNCTIONS(ACCORD_ADDRESS)};
  if (interface == Interface::dbm) return {ACCORD_DBM_FUNCTIONS(ACCORD_ADDRESS)};
  if (interface == Interface::grid) return {ACCORD_GRID_FUNCTIONS(ACCORD_ADDRESS)};
  return {ACCORD_PW_FUNCTIONS(ACCORD_ADDRESS)};
}

std::vector<const Symbol*> Api::device_calls() const { return {ACCORD_DEVICE_FUNCTIONS(ACCORD_ADDRESS)}; }

#undef ACCORD_ADDRESS

bool Api::offers(Interface interface) const {
  const std::vector<const Symbol*> functions = functions_of(interface);
  return std::any_of(functions.begin(), functions.end(), [](const Symbol* f) { return f->exported(); });
}

bool Api::has_device_calls() const {
  const std::vector<const Symbol*> functions = device_calls();
  return std::all_of(functions.begin(), functions.end(), [](const Symbol* f) { return f->exported(); });
}

}  // namespace accord::check
