// What the engine asks of the kernel compiler, and what it learns besides the code.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace accord::mock::exact {

// `nvvm` is what the stand-in toolkit makes of the two before it.
enum class Language { opencl, cuda, hip, nvvm };

struct Unit {
  std::string text;
  std::string options = {};
  std::map<std::string, std::string> headers = {};
  std::string prelude = {};  // directives that come first, and count as no lines
  Language language = Language::opencl;
  bool in_step = false;  // the lanes of a warp are to move together
};

struct Request {
  enum class Task { compile, describe, expand };

  Task task = Task::compile;
  std::vector<Unit> units;
  std::string kernel = {};
};

enum class Space { own, global, constant, local };  // `own` is a work-item's private memory

struct Signature {
  struct Parameter {
    std::string name, type, qualifiers;
    Space space = Space::own;
    std::size_t size = 0;
    std::size_t alignment = 1;
  };

  std::string name;
  std::vector<Parameter> parameters;
  std::array<std::size_t, 3> required_group{};
  std::size_t local_memory = 0;

  // Only of CUDA's. After the `given` parameters come the module's variables, each with its symbol as its
  // type, and then the dynamic shared memory.
  std::size_t given = 0;
  std::size_t most_items = 0;
  bool follows_pointers = false;  // that it has read from global memory
};

struct Variable {
  std::string name;
  Space space = Space::local;
  std::size_t size = 0;
  std::vector<std::uint8_t> initial = {};  // empty for zeros
};

// `peek` is an atomic read, `update` an atomic read and write, and `exchange` one that ignores the old value.
enum class Action { read, write, peek, update, exchange, barrier, exit };

// An instruction that calls a hook.
struct Site {
  Action action = Action::read;
  std::string file;  // empty for the unit's own text
  unsigned line = 0;
  unsigned size = 0;
  unsigned lanes = 1;

  auto operator<=>(const Site&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Description {
  std::string problem;  // why there is no code
  std::string log;
  std::vector<Signature> kernels;
  std::vector<std::string> expanded;  // each unit's text with what it includes, or CUDA's as `nvvm`

  std::vector<Variable> variables;
  std::vector<Site> sites;
  std::vector<int> written_regions;
  std::size_t region_count = 0;
  std::size_t private_memory = 0;
  bool in_step = false;
};

std::string encode(const Request& request);
std::string encode(const Description& description);
// Nothing if the file is missing or damaged.
std::optional<Request> read_request(const std::string& path);
std::optional<Description> read_description(const std::string& path);

// The files in the folder that the compiler is given.
inline constexpr const char* kRequestFile = "request";
inline constexpr const char* kDescriptionFile = "description";
inline constexpr const char* kCodeFile = "code.so";

}  // namespace accord::mock::exact
