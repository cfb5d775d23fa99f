#include "api/boundary.hpp"

#include <cstdio>

#include "common/error.hpp"
#include "runtime/messages.hpp"

namespace accord::impl {

StoredError& stored_error() {
  thread_local StoredError error;
  return error;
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
