#include "keeper.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

namespace accord::support {
namespace {

// For a command to tidy up after a stop signal. Job schedulers wait 10 s or more before they kill the tool.
constexpr double kSecondsToStop = 3;
// A process of another user, or one that is stuck in a driver, may never die.
constexpr double kSecondsToDie = 5;

template <class Visitor>
void for_each_child(Visitor visit) {
  const int folder = open("/proc", O_RDONLY | O_DIRECTORY);
  alignas(dirent64) std::array<char, 8192> entries;
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      at += entry->d_reclen;
      const pid_t process = std::atoi(entry->d_name);
      siginfo_t ended{};
      // Only a child can be waited for, and its id cannot pass to another process before that.
      if (process > 0 && waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
          ended.si_pid == 0) {
        visit(process);
      }
    }
  }
  close(folder);
}

bool removes_a_folder(pid_t process) {
  std::array<char, 64> path{};
  std::array<char, 64> name{};
  fmt::format_to_n(path.data(), path.size() - 1, "/proc/{}/cmdline", process);
  const int file = open(path.data(), O_RDONLY);
  const bool named = read(file, name.data(), name.size() - 1) > 0;
  close(file);
  return named && std::strcmp(name.data(), kFolderRemover) == 0;
}

class Keeper {
 public:
  Keeper(const KeeperTask& task, pid_t command) : task_(task), command_(command) {
    if (task.invocation.timeout_seconds > 0) deadline_ = task.invocation.timeout_seconds;
  }

  KeeperReport watch() {
    while (reap() && getppid() == task_.tool && elapsed() < deadline_) {
      const siginfo_t signal = next_signal(deadline_ - elapsed());
      if (signal.si_signo == 0 || signal.si_signo == SIGCHLD) continue;
      if (signal.si_pid == task_.tool) {
        stop(signal.si_signo);
      } else if (getppid() == task_.tool) {
        kill(task_.tool, signal.si_signo);  // the command meant it for whoever started it
      }
    }
    report_.timed_out = command_ != 0 && stop_signal_ == 0;
    kill_all();
    return report_;
  }

 private:
  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - begin_).count();
  }

  static siginfo_t next_signal(double seconds) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    for (const int number : kStopSignals) sigaddset(&wanted, number);
    const timespec limit{0, std::lround(std::clamp(seconds, 0.0, 0.9) * 1e9)};
    siginfo_t signal{};
    return sigtimedwait(&wanted, &signal, &limit) > 0 ? signal : siginfo_t{};
  }

  // Says whether a child is left.
  bool reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
      if (ended != command_) continue;
      command_ = 0;
      report_.status = status;
      report_.seconds = elapsed();
      deadline_ = std::min(deadline_, elapsed() + task_.invocation.linger_seconds);
      // A shell dies of the signal without passing it on.
      if (stop_signal_ != 0) signal_children(stop_signal_);
    }
    return ended == 0;
  }

  static void signal_children(int signal) {
    for_each_child([signal](pid_t child) {
      if (!removes_a_folder(child)) kill(child, signal);
    });
  }

  void stop(int signal) {
    stop_signal_ = signal;
    deadline_ = std::min(deadline_, task_.invocation.capture ? 0 : elapsed() + kSecondsToStop);
    if (!task_.invocation.capture) signal_children(signal);
  }

  // The children of each process that dies become this one's, so it takes one round for each generation.
  void kill_all() {
    stop_signal_ = 0;
    report_.status = command_ != 0 ? SIGKILL : report_.status;
    if (command_ != 0) kill(command_, SIGKILL);
    for (const double end = elapsed() + kSecondsToDie; reap() && elapsed() < end; next_signal(0.01)) {
      for_each_child([this](pid_t child) {
        if (child == command_ || removes_a_folder(child)) return;
        kill(child, SIGKILL);
        pid_t* const known = report_.killed.data() + report_.killed_count;
        if (report_.killed_count < report_.killed.size() &&
            std::find(report_.killed.data(), known, child) == known) {
          report_.killed[report_.killed_count++] = child;
        }
      });
    }
  }

  const KeeperTask& task_;
  pid_t command_;  // 0 once it has ended
  const std::chrono::steady_clock::time_point begin_ = std::chrono::steady_clock::now();
  double deadline_ = HUGE_VAL;
  int stop_signal_ = 0;
  KeeperReport report_;
};

}  // namespace

KeeperReport keep(const KeeperTask& task) {
  prctl(PR_SET_NAME, "accord-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  pid_t command = 0;
  const int error =
      posix_spawnp(&command, task.words[0], task.actions, task.attributes, task.words, task.environment);
  if (error != 0) return {.start_error = error};
  // The command stays where the terminal reaches it. This process must survive a kill of that whole group.
  setsid();
  return Keeper(task, command).watch();
}

}  // namespace accord::support
