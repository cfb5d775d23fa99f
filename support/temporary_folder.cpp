#include <fmt/format.h>
#include <sys/wait.h>

#include <filesystem>

#include "keeper.hpp"
#include "pipe.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace accord::support {

// A shell that waits for the end of a pipe. That comes when this process and its keepers have gone, and so
// when nothing writes to the folder any more.
class TemporaryFolder::Remover {
 public:
  explicit Remover(const std::string& path) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pipe_.read_end(), STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    // A job scheduler sends its SIGTERM to every process.
    const char* script = R"(trap '' HUP INT TERM; read -r nothing; command -p rm -rf -- "$0")";
    const std::array<const char*, 5> words = {kFolderRemover, "-c", script, path.c_str(), nullptr};
    const std::array<char*, 1> environment = {nullptr};
    const int error = posix_spawn(&shell_, "/bin/sh", &actions, &attributes,
                                  const_cast<char* const*>(words.data()), environment.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw InputError(fmt::format("cannot run /bin/sh: {}", std::strerror(error)));
  }
  ~Remover() {
    kill(shell_, SIGKILL);
    waitpid(shell_, nullptr, 0);
  }
  Remover(const Remover&) = delete;
  Remover& operator=(const Remover&) = delete;

 private:
  Pipe pipe_;
  pid_t shell_ = 0;
};

TemporaryFolder::TemporaryFolder() {
  const char* setting = std::getenv("TMPDIR");
  const std::string parent = setting != nullptr && *setting != '\0' ? setting : "/tmp";
  path_ = std::filesystem::absolute(parent) / "accord-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr) {
    throw InputError(
        fmt::format("cannot create a temporary folder in {}: {}", one_line(parent), std::strerror(errno)));
  }
  try {
    remover_ = std::make_unique<Remover>(path_);
  } catch (const InputError&) {
    rmdir(path_.c_str());
    throw;
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace accord::support
