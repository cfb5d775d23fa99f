#include "core/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/random.hpp"
#include "support/error.hpp"

namespace accord::mock {
namespace {

bool fault_matches(const FaultSpec& spec, const Occasion& occasion) {
  return spec.kind == occasion.kind && spec.subjects[occasion.subject] && occasion.bytes >= spec.min_size &&
         occasion.bytes <= spec.max_size && spec.device.value_or(occasion.device) == occasion.device &&
         spec.queue.value_or(occasion.queue) == occasion.queue;
}

}  // namespace

void Faults::arm(std::string_view text, FaultRecord::Origin origin) {
  const FaultSpec spec = parse_fault(text);
  for (std::size_t slot = 0; slot < kMaxFaults; ++slot) {
    FaultRecord& record = ledger_.faults[slot];
    if (record.origin != FaultRecord::Origin::unused) continue;
    record = {.origin = origin, .matches = 0, .fired = 0, .text = {}};
    text.copy(record.text.data(), kMaxFaultText);
    armed_.push_back({spec, slot});
    return;
  }
  throw support::InputError(fmt::format("no more than {} faults can be armed at once", kMaxFaults));
}

void Faults::disarm(FaultRecord::Origin origin) {
  std::erase_if(armed_, [&](const Armed& fault) { return ledger_.faults[fault.slot].origin == origin; });
  for (FaultRecord& record : ledger_.faults) {
    if (record.origin == origin) record = {};
  }
}

std::uint64_t Faults::fired(FaultRecord::Origin origin) const {
  std::uint64_t sum = 0;
  for (const FaultRecord& record : ledger_.faults) sum += record.origin == origin ? record.fired : 0;
  return sum;
}

bool Faults::waiting(FaultKind kind) const {
  return std::any_of(armed_.begin(), armed_.end(), [&](const Armed& fault) {
    return fault.spec.kind == kind && ledger_.faults[fault.slot].fired < fault.spec.times;
  });
}

const FaultSpec* Faults::search(const Occasion& occasion) {
  const FaultSpec* first = nullptr;
  for (const Armed& fault : armed_) {
    const FaultSpec& spec = fault.spec;
    FaultRecord& record = ledger_.faults[fault.slot];
    if (!fault_matches(spec, occasion)) continue;
    ++record.matches;
    if (first != nullptr || record.matches < spec.nth || record.fired >= spec.times) continue;
    if (spec.probability && !(spec.persist && record.fired > 0)) {
      const std::uint64_t number = occasion.queue != 0 ? occasion.number : record.matches;
      if (fraction(draw(seed_, Purpose::fault, fault.slot, occasion.queue, number)) >= *spec.probability) {
        continue;
      }
    }
    ++record.fired;
    first = &spec;
  }
  return first;
}

}  // namespace accord::mock
