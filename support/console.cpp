#include "support/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include "support/error.hpp"
#include "support/process.hpp"

namespace accord::support {

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count > 0) {
      bytes.remove_prefix(count);
    } else if (count == 0) {
      return EIO;
    } else if (errno == EAGAIN) {
      // A command that shares the descriptor has made it non-blocking.
      pollfd request{descriptor, POLLOUT, 0};
      if (poll(&request, 1, -1) < 0 && interrupted() != 0) return EINTR;
    } else if (errno != EINTR || interrupted() != 0) {
      return errno;
    }
  }
  return 0;
}

void print_output(std::string_view text) { write_all(STDOUT_FILENO, text); }

void print_error(std::string_view text) { write_all(STDERR_FILENO, text); }

void print_result(std::string_view text) {
  if (const int code = write_all(STDOUT_FILENO, text))
    throw InputError(std::string("cannot write to standard output: ") + std::strerror(code));
}

}  // namespace accord::support
