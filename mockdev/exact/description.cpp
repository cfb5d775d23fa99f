#include "exact/description.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace accord::mock::exact {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, text, options, headers, prelude, language, in_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, task, units, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature::Parameter, name, type, qualifiers, space, size, alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, name, parameters, required_group, local_memory, given,
                                   most_items, follows_pointers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, space, size, initial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, action, file, line, size, lanes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, problem, log, kernels, expanded, variables, sites,
                                   written_regions, region_count, private_memory, in_step)

namespace {

// Not JSON, since a kernel's source need not be UTF-8.
std::string packed(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  return bytes;
}

template <class T>
std::optional<T> unpacked(const std::string& path) {
  try {
    return nlohmann::json::from_msgpack(std::ifstream(path, std::ios::binary)).get<T>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string encode(const Request& request) { return packed(request); }
std::string encode(const Description& description) { return packed(description); }
std::optional<Request> read_request(const std::string& path) { return unpacked<Request>(path); }
std::optional<Description> read_description(const std::string& path) { return unpacked<Description>(path); }

}  // namespace accord::mock::exact
