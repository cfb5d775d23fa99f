#include "exact/module.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace accord::mock::exact {
namespace {

namespace fs = std::filesystem;

// Empty if there is none.
fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (const fs::path base = variable("XDG_CACHE_HOME"); base.is_absolute()) return base / "accord/kernels";
  const fs::path home = variable("HOME");
  return home.is_absolute() ? home / ".cache/accord/kernels" : fs::path();
}

// Empty if it cannot be made.
fs::path new_folder_in(const fs::path& parent) {
  std::error_code ignored;
  fs::create_directories(parent, ignored);
  std::string name = parent / "accord-compiling-XXXXXX";
  return !parent.empty() && mkdtemp(name.data()) != nullptr ? fs::path(name) : fs::path();
}

// The client may ignore SIGCHLD or reap children itself, so only the files tell how it went. support::run
// would replace the client's signal handlers.
void run_compiler(const std::string& program, const fs::path& folder) {
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("LD_PRELOAD=")) environment.push_back(*entry);
  }
  environment.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder / "errors").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const std::array<char*, 3> words = {const_cast<char*>(program.c_str()), const_cast<char*>(folder.c_str())};
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) std::ofstream(folder / "errors") << std::strerror(error);
  while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::optional<Module> load_result(const fs::path& folder, Request::Task task) {
  std::optional<Description> description = read_description(folder / kDescriptionFile);
  if (!description) return std::nullopt;
  Module module{std::move(*description), nullptr};
  if (task != Request::Task::compile || !module.description.problem.empty()) return module;
  void* library = dlopen((folder / kCodeFile).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    std::ofstream(folder / "errors") << dlerror();
    return std::nullopt;
  }
  module.library = {library, dlclose};
  return module;
}

Module failed_with(std::string problem) {
  Module module;
  module.description.problem = std::move(problem);
  return module;
}

}  // namespace

std::string Compiler::missing() const {
  if (ACCORD_EXACT_ENGINE == 0 || access(program_.c_str(), X_OK) != 0)
    return "Accord was built without the exact engine: install " ACCORD_EXACT_PACKAGES ", and build it again";
  return {};
}

Module Compiler::ask(const Request& request) const {
  if (std::string advice = missing(); !advice.empty()) return failed_with(std::move(advice));
  const std::string bytes = encode(request);
  const boost::uuids::name_generator_sha1 digest(boost::uuids::ns::oid());
  const fs::path cache = cache_folder();
  const fs::path entry = cache / to_string(digest(ACCORD_EXACT_VERSION + bytes));
  const bool lasting = !cache.empty() && request.task != Request::Task::expand;
  std::error_code error;
  if (lasting && fs::exists(entry, error)) {
    if (std::optional<Module> module = load_result(entry, request.task)) return std::move(*module);
    fs::remove_all(entry, error);
  }

  fs::path folder = new_folder_in(cache);
  if (folder.empty()) folder = new_folder_in(fs::temp_directory_path(error));
  if (folder.empty()) return failed_with("neither the cache nor the temporary folder can be written");
  std::ofstream(folder / kRequestFile, std::ios::binary) << bytes;
  run_compiler(program_, folder);
  std::optional<Module> module = load_result(folder, request.task);
  std::string complaint;
  std::getline(std::ifstream(folder / "errors"), complaint);
  // One step, so other processes see all of an entry or nothing. If one of them came first, this fails.
  if (module && lasting) fs::rename(folder, entry, error);
  fs::remove_all(folder, error);
  return module ? std::move(*module) : failed_with("the kernel compiler failed: " + complaint);
}

Module Compiler::compile(const std::vector<Unit>& units, const std::string& kernel) const {
  return ask({Request::Task::compile, units, kernel});
}

Description Compiler::describe(const std::vector<Unit>& units) const {
  return ask({Request::Task::describe, units}).description;
}

Description Compiler::translate(const Unit& unit) const {
  return ask({Request::Task::expand, {unit}}).description;
}

void Compiler::expand(std::vector<Unit>& units) const {
  const auto includes = [](const Unit& unit) {
    for (std::size_t at = 0; (at = unit.text.find('#', at)) != std::string::npos;) {
      at = unit.text.find_first_not_of("# \t", at);
      if (at != std::string::npos && unit.text.compare(at, 7, "include") == 0) return true;
    }
    return false;
  };
  if (std::none_of(units.begin(), units.end(), includes)) return;
  const std::vector<std::string> texts = ask({Request::Task::expand, units}).description.expanded;
  for (std::size_t i = 0; i < texts.size(); ++i) units[i].text = texts[i];
}

}  // namespace accord::mock::exact
