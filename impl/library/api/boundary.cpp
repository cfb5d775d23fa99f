#include "api/boundary.hpp"

#include <cstdio>

#include "common/error.hpp"
#include "runtime/messages.hpp"

namespace accord::impl {

StoredError& stored_error() {
  thread_local StoredError error;
  return error;
}

void CallScope::enter(const accord_annotations& table, const EntryPoint& call) {
  if (table.enter_call(call.name, call.bytes) == 0) return;
  table.leave_call();
  throw Error(CL_OUT_OF_RESOURCES, "the driver has injected a fault");
}

int report_exception(const char* call) noexcept {
  StoredError& stored = stored_error();
  const auto store = [&](int code, const char* reason) {
    stored.code = code;
    std::snprintf(stored.message, sizeof stored.message, "%s: %s", call, reason);
    say(stored.message);
  };
  try {
    throw;
  } catch (const Error& error) {
    store(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    store(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    store(CL_OUT_OF_RESOURCES, error.what());
  }
  return stored.code;
}

}  // namespace accord::impl
