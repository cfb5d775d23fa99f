#include "worker.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>

#include "trial.hpp"

namespace accord::bench {

Worker::Worker(const WorkerSetup& setup, const std::vector<Row>& rows)
    : timeout_seconds_(setup.timeout_seconds) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  std::fflush(nullptr);
  process_ = fork();  // Safe without exec: this process has no threads and never loads a driver.
  if (process_ == 0) serve(sockets[1], setup, rows);
  close(sockets[1]);
  socket_ = sockets[0];
  try {
    if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    ask(Step::load, 0);
  } catch (...) {
    stop();
    throw;
  }
}

Worker::~Worker() { stop(); }

/// Returns how the process ended, which is of interest if it had done so by itself.
std::string Worker::stop() {
  int status = 0;
  if (process_ > 0) {
    kill(process_, SIGKILL);
    kill(-process_, SIGKILL);
    waitpid(process_, &status, 0);
  }
  if (socket_ >= 0) close(socket_);
  process_ = socket_ = -1;
  return WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                             : fmt::format("exited with status {}", WEXITSTATUS(status));
}

double Worker::ask(Step step, int number) {
  const Request request{step, number};
  if (send(socket_, &request, sizeof request, MSG_NOSIGNAL) != sizeof request)
    throw std::runtime_error(stop());
  pollfd watched{socket_, POLLIN, 0};
  if (poll(&watched, 1, static_cast<int>(timeout_seconds_ * 1000)) == 0) {
    throw std::runtime_error(fmt::format("no answer in {} s", timeout_seconds_));
  }
  Reply reply;
  if (recv(socket_, &reply, sizeof reply, 0) != sizeof reply) throw std::runtime_error(stop());
  if (reply.failed) throw std::runtime_error(reply.reason);
  return reply.seconds;
}

void Worker::serve(int socket, const WorkerSetup& setup, const std::vector<Row>& rows) {
  // In a group of its own, so that what the backend starts ends with it, however the benchmark ends.
  // Compilers in drivers take over the ordinary signals.
  setpgid(0, 0);
  std::signal(SIGRTMAX, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGRTMAX);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // What a backend prints stays out of the table.
  for (const char* variable :
       {"XDG_CACHE_HOME", "ACCORD_CACHE", "CUDA_CACHE_PATH", "POCL_CACHE_DIR", "NEO_CACHE_DIR"}) {
    if (!setup.cache_folder.empty()) setenv(variable, setup.cache_folder.c_str(), 1);
  }
  std::optional<TimedBackend> backend;
  std::unique_ptr<Trial> trial;
  Request request{};
  while (recv(socket, &request, sizeof request, 0) == sizeof request) {
    Reply reply;
    try {
      const auto start = std::chrono::steady_clock::now();
      if (request.step == Step::load) {
        backend.emplace(setup.backend, setup.device);
      } else if (request.step == Step::prepare) {
        trial = make_trial(*backend, rows.at(request.number));
      } else if (request.step == Step::time) {
        trial->run(request.number);
        reply.seconds = seconds_since(start) / request.number;
      } else {
        trial->verify();
        trial.reset();
      }
    } catch (const std::exception& error) {
      reply.failed = true;
      std::snprintf(reply.reason, sizeof reply.reason, "%s", error.what());
    }
    send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace accord::bench
