#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>

#include "support/error.hpp"
#include "support/text.hpp"

namespace accord::support {
namespace {

std::atomic<int> received_signal = 0;

// While alive, notes the signals that ask a program to stop, and wakes poll() when a child ends.
class SignalWatch {
 public:
  SignalWatch() {
    const std::lock_guard lock(mutex_);
    if (watchers_++ > 0) return;
    struct sigaction action {};
    action.sa_handler = [](int number) {
      if (number != SIGCHLD) received_signal = number;
    };
    action.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < kSignals.size(); ++i) {
      sigaction(kSignals[i], nullptr, &previous_[i]);
      // Under nohup, a hang-up is meant to be ignored.
      if (kSignals[i] == SIGCHLD || previous_[i].sa_handler != SIG_IGN)
        sigaction(kSignals[i], &action, nullptr);
    }
  }
  ~SignalWatch() {
    const std::lock_guard lock(mutex_);
    if (--watchers_ > 0) return;
    for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  }
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

 private:
  static constexpr std::array<int, 4> kSignals = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
  // Shared, since several threads may each run a command.
  static inline std::mutex mutex_;
  static inline int watchers_ = 0;
  static inline std::array<struct sigaction, kSignals.size()> previous_{};
};

// Keeps the start and the end of a stream of any length.
class Capture {
 public:
  Capture(bool wanted, std::size_t limit) : half_(limit / 2) {
    if (wanted && pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw InputError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
    }
  }
  ~Capture() {
    close_end(0);
    close_end(1);
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  int write_end() const { return ends_[1]; }
  bool ended() const { return ends_[0] < 0; }
  void close_write_end() { close_end(1); }

  // Waits for output or a signal, and says whether output came.
  bool collect(int milliseconds) {
    pollfd request{ends_[0], POLLIN, 0};
    if (poll(&request, 1, milliseconds) <= 0) return false;
    std::array<char, 1 << 16> block;
    const ssize_t count = read(ends_[0], block.data(), block.size());
    if (count == 0) close_end(0);
    if (count <= 0) return false;
    text_.append(block.data(), count);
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
  void close_end(int which) {
    if (ends_[which] >= 0) close(ends_[which]);
    ends_[which] = -1;
  }

  std::array<int, 2> ends_ = {-1, -1};
  std::size_t half_;
  std::size_t dropped_ = 0;
  std::string text_;
};

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!command.environment.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = const_cast<char*>(strings[i].c_str());
  return pointers;
}

pid_t start(const Command& command, int output) {
  if (command.words.empty()) throw InputError("no command was given");
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  if (command.capture) {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  pid_t child = 0;
  const int code = posix_spawnp(&child, command.words[0].c_str(), &actions, &attributes,
                                c_strings(command.words).data(), c_strings(environment_of(command)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0)
    throw InputError(fmt::format("cannot run {}: {}", printable(command.words[0]), std::strerror(code)));
  return child;
}

}  // namespace

std::string Outcome::cause() const {
  if (timed_out) return "the time limit";
  if (signal == 0) return fmt::format("exit status {}", exit_code);
  const char* name = sigabbrev_np(signal);
  return fmt::format("signal SIG{} ({})", name != nullptr ? name : std::to_string(signal), strsignal(signal));
}

Outcome run(const Command& command) {
  const auto begin = std::chrono::steady_clock::now();
  const SignalWatch watch;
  Capture capture(command.capture, command.output_limit);
  const pid_t child = start(command, capture.write_end());
  const pid_t target = command.capture ? -child : child;
  capture.close_write_end();

  Outcome outcome;
  int status = 0;
  bool forwarded = false;
  // A signal can slip in between waitpid and poll, so poll never sleeps for long.
  while (waitpid(child, &status, WNOHANG) == 0) {
    // The pipe closes a moment before the process can be reaped.
    capture.collect(command.capture && capture.ended() ? 2 : 20);
    outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
    if (command.timeout_seconds > 0 && outcome.seconds > command.timeout_seconds) {
      outcome.timed_out = true;
      kill(target, SIGKILL);
    } else if (received_signal != 0 && !forwarded) {
      forwarded = true;
      kill(target, command.capture ? SIGKILL : received_signal.load());
    }
  }
  if (command.capture) kill(target, SIGKILL);
  // Bounded, because a descendant that left the group may still be writing.
  for (int reads = 0; reads < 32 && capture.collect(0);) ++reads;

  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.exit_code = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(status);
  outcome.output = capture.text();
  return outcome;
}

int interrupted() { return received_signal; }

}  // namespace accord::support
