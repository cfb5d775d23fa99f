#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "keeper.hpp"
#include "pipe.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::support {
namespace {

std::atomic<int> received_signal = 0;
// Ctrl-C is not counted: a command on the terminal gets it too, and may go on after it, as a debugger does.
std::atomic<int> signals_to_pass_on = 0;

void on_signal(int number, siginfo_t* signal, void*) {
  if (number == SIGPIPE || number == SIGXFSZ) return;
  received_signal = number;
  if (number != SIGINT || signal->si_code != SI_KERNEL) ++signals_to_pass_on;
}

// Keeps the start and the end of a stream of any length.
class Capture {
 public:
  explicit Capture(const Invocation& invocation)
      : half_(invocation.output_limit / 2), on_output_(invocation.on_output) {}

  // Says whether output came.
  bool read_from(int descriptor) {
    std::array<char, 1 << 16> bytes;
    const ssize_t count = read(descriptor, bytes.data(), bytes.size());
    if (count <= 0) return false;
    if (on_output_) on_output_({bytes.data(), static_cast<std::size_t>(count)});
    text_.append(bytes.data(), count);
    if (text_.size() > 2 * half_) {
      dropped_ += text_.size() - 2 * half_;
      text_.erase(half_, text_.size() - 2 * half_);
    }
    return true;
  }

  std::string text() const {
    if (dropped_ == 0) return text_;
    return fmt::format("{}\n[{} bytes dropped]\n{}", text_.substr(0, half_), dropped_, text_.substr(half_));
  }

 private:
  std::size_t half_;
  std::function<void(std::string_view)> on_output_;
  std::size_t dropped_ = 0;
  std::string text_;
};

std::vector<std::string> environment_of(const Invocation& invocation) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!invocation.environment.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : invocation.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = const_cast<char*>(strings[i].c_str());
  return pointers;
}

InputError cannot_run(const Invocation& invocation, const char* cause) {
  return InputError(fmt::format("cannot run {}: {}", one_line(invocation.words[0]), cause));
}

pid_t start_keeper(const Invocation& invocation, int output, int report) {
  const std::vector<std::string> entries = environment_of(invocation);
  const std::vector<char*> words = c_strings(invocation.words);
  const std::vector<char*> environment = c_strings(entries);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (invocation.capture) {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  sigset_t all;
  sigset_t blocked_before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &blocked_before);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked_before);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | (invocation.capture ? POSIX_SPAWN_SETPGROUP : 0));

  const KeeperTask task{invocation, getpid(), words.data(), environment.data(), &actions, &attributes};
  const pid_t keeper = fork();
  if (keeper == 0) {
    const KeeperReport result = keep(task);
    _exit(write(report, &result, sizeof result) < 0 ? 1 : 0);
  }
  const int error = errno;
  pthread_sigmask(SIG_SETMASK, &blocked_before, nullptr);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (keeper < 0) throw cannot_run(invocation, std::strerror(error));
  return keeper;
}

}  // namespace

std::string Outcome::cause() const {
  if (timed_out) return "the time limit";
  if (signal == 0) return fmt::format("exit status {}", exit_code);
  const char* name = sigabbrev_np(signal);
  return fmt::format("signal SIG{} ({})", name != nullptr ? name : std::to_string(signal), strsignal(signal));
}

Outcome run(const Invocation& invocation) {
  if (invocation.words.empty()) throw InputError("no command was given");
  const Pipe output;
  const Pipe reports;
  fcntl(output.read_end(), F_SETFL, O_NONBLOCK);
  fcntl(reports.read_end(), F_SETFL, O_NONBLOCK);
  const pid_t keeper = start_keeper(invocation, output.write_end(), reports.write_end());

  Capture capture(invocation);
  std::array<pollfd, 2> ends = {{{output.read_end(), POLLIN, 0}, {reports.read_end(), POLLIN, 0}}};
  // A signal may go to another thread, so poll never sleeps for long.
  for (int passed_on = 0; ends[1].revents == 0 && waitpid(keeper, nullptr, WNOHANG) == 0;) {
    const int due = invocation.capture ? int{received_signal != 0} : signals_to_pass_on.load();
    if (due != passed_on) kill(keeper, received_signal);
    passed_on = due;
    if (poll(ends.data(), ends.size(), 50) > 0) capture.read_from(output.read_end());
  }
  while (ends[1].revents != 0 && waitpid(keeper, nullptr, 0) < 0 && errno == EINTR) continue;
  // Bounded, because a descendant that could not be killed may still be writing.
  for (int reads = 0; reads < 32 && capture.read_from(output.read_end());) ++reads;

  KeeperReport report;
  if (read(reports.read_end(), &report, sizeof report) != sizeof report)
    throw cannot_run(invocation, "the process that watched over it was killed");
  if (report.start_error != 0) throw cannot_run(invocation, std::strerror(report.start_error));
  const int signal = WIFSIGNALED(report.status) ? WTERMSIG(report.status) : 0;
  return {.exit_code = signal != 0 ? 128 + signal : WEXITSTATUS(report.status),
          .signal = signal,
          .timed_out = report.timed_out,
          .output = capture.text(),
          .seconds = report.seconds,
          .killed_descendants = {report.killed.begin(), report.killed.begin() + report.killed_count}};
}

void catch_signals() {
  // Or the next file to be opened would take the place of a closed stream. Commands still find it closed.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
  // A handler, since commands would inherit SIG_IGN. No SA_RESTART, so that a blocked write can be stopped.
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    // Under nohup, a hang-up is meant to be ignored.
    if (before.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

int interrupted() { return received_signal; }

}  // namespace accord::support
