#include "checkers/command_summary.hpp"

#include <fmt/format.h>

namespace accord::mock {

Finding::Step CommandSummary::step(const char* role) const {
  const std::string what = kernel ? "kernel " + *kernel : kCommandNames.at(static_cast<size_t>(kind));
  return {role, what + " on " + queue_label(), call, site->frames(), queue, sequence};
}

Piece* StorageHistory::piece_at(const std::byte* address) const {
  const auto found = overlapping(pieces, span_of(address, 1));
  return found.empty() ? nullptr : found.front().second.get();
}

Finding finding_about(std::string id, const StorageHistory* storage, const std::byte* start,
                      const std::byte* end, std::vector<Finding::Step> steps) {
  // An address would differ from run to run.
  Finding finding{.id = std::move(id),
                  .message = fmt::format("{} bytes of pageable host memory", end - start)};
  finding.steps = std::move(steps);
  if (storage == nullptr) return finding;
  const Piece whole{span_of(storage->data, storage->size), storage->name, storage->call, storage->site};
  const Piece* piece = storage->piece_at(start);
  // An overrun starts behind its piece.
  if (piece == nullptr || piece->free_site != nullptr) {
    const Piece* before = start > storage->data ? storage->piece_at(start - 1) : nullptr;
    if (before != nullptr && (piece == nullptr || start != piece->range.lower()) &&
        before->free_site == nullptr)
      piece = before;
  }
  if (piece == nullptr) piece = &whole;
  const std::byte* first = piece->range.lower();
  finding.message = fmt::format("bytes {}..{} of {}", start - first, end - first - 1, piece->name);
  finding.steps.push_back(
      {"alloc", fmt::format("buffer {}", storage->id), piece->call, piece->site->frames()});
  return finding;
}

}  // namespace accord::mock
