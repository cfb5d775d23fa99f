#include "checkers/operation.hpp"

#include <fmt/format.h>

namespace accord::mock {

Finding::Step Operation::step(const char* role) const {
  const std::string what = kernel ? "kernel " + *kernel : kCommandNames.at(static_cast<size_t>(kind));
  return {role, fmt::format("{} on queue {}", what, queue), call, site->frames()};
}

Finding finding_about(std::string id, const StorageHistory* storage, const std::byte* start,
                      const std::byte* end, std::vector<Finding::Step> steps) {
  // An address would differ from run to run.
  Finding finding{.id = std::move(id),
                  .message = fmt::format("{} bytes of pageable host memory", end - start)};
  finding.steps = std::move(steps);
  if (storage != nullptr) {
    finding.message =
        fmt::format("bytes {}..{} of {}", start - storage->data, end - storage->data - 1, storage->name);
    finding.steps.push_back(
        {"alloc", fmt::format("buffer {}", storage->id), storage->call, storage->site->frames()});
  }
  return finding;
}

}  // namespace accord::mock
