// The process between a tool and its command. It adopts the command's orphans, whatever group or session
// they have moved to, and it is still there to kill them if the tool gets a SIGKILL.
#pragma once

#include <spawn.h>

#include <array>
#include <csignal>

#include "support/process.hpp"

namespace accord::support {

inline constexpr std::array<int, 3> kStopSignals = {SIGINT, SIGTERM, SIGHUP};
// The name of a process that removes a temporary folder once its owner has gone. A keeper lets it finish.
inline constexpr const char* kFolderRemover = "accord-remove-folder";

// All is made before the fork, since the child of a process with threads must not allocate.
struct KeeperTask {
  const Invocation& invocation;
  pid_t tool;
  char* const* words;
  char* const* environment;
  const posix_spawn_file_actions_t* actions;
  const posix_spawnattr_t* attributes;
};

// Small enough for one atomic write to a pipe.
struct KeeperReport {
  int start_error = 0;
  int status = 0;
  bool timed_out = false;
  double seconds = 0;
  std::size_t killed_count = 0;
  std::array<pid_t, 1000> killed{};
};

// Runs in a fresh fork with all signals blocked, and returns when no descendant is left. A stop signal from
// the tool stops the command.
KeeperReport keep(const KeeperTask& task);

}  // namespace accord::support
