#include "cuda/runtime/handles.hpp"

#include <fmt/format.h>

#include "cuda/runtime/entry.hpp"
#include "host/machine.hpp"

namespace accord::mock::cuda {
namespace {

constexpr std::size_t kMaxReleasesKept = 4096;
// Each table has a range of its own, and no range holds an address of the program's.
constexpr int kHandleBits = 48;

}  // namespace

Release Release::here() { return {current_call(), current_site()}; }

void report_late_use(const std::string& what, const Release& release) {
  Finding finding{.id = "USE-AFTER-RELEASE",
                  .message = fmt::format("{} was given {}", current_call(), what),
                  .cure = "Free or destroy it once, after its last use.",
                  .steps = {{"use", "by the host", current_call(), current_site()->frames()}}};
  if (release.site != nullptr)
    finding.steps.push_back({"free", "by the host", release.call, release.site->frames()});
  machine().journal.report(finding);
}

Held::Held(const char* noun, int device, accord_mock_counter counter, std::uint64_t bytes)
    : leak_(noun, bytes), device_(device), counter_(counter), bytes_(bytes) {
  Counters& counters = machine().ledger.devices.at(device_);
  ++counters[counter_];
  counters[kHeldBytes] += bytes_;
}

Held::~Held() {
  Counters& counters = machine().ledger.devices[device_];
  --counters[counter_];
  counters[kHeldBytes] -= bytes_;
}

void refuse_handle() {
  throw Refusal{cudaErrorInvalidResourceHandle, "not a live handle of the expected type"};
}

HandleTable::HandleTable(const char* noun, void (*refuse)()) : noun_(noun), refuse_(refuse) {
  static Number tables = 0;
  first_ = next_ = ++tables << kHandleBits;
}

HandleTable::Number HandleTable::add(std::shared_ptr<void> object) {
  live_.emplace(next_, std::move(object));
  return next_++;
}

const std::shared_ptr<void>& HandleTable::find(Number handle) const {
  const auto found = live_.find(handle);
  if (found != live_.end()) return found->second;
  if (handle >= first_ && handle < next_) {
    const auto release = released_.find(handle);
    report_late_use(fmt::format("{} that had been destroyed", noun_),
                    release != released_.end() ? release->second : Release());
  }
  refuse_();
  std::abort();
}

void HandleTable::remove(Number handle) {
  find(handle);
  live_.erase(handle);
  if (released_.size() == kMaxReleasesKept) released_.erase(released_.begin());
  released_.emplace(handle, Release::here());
}

}  // namespace accord::mock::cuda
