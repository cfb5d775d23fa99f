#include "host/leaks.hpp"

#include "checkers/call_site.hpp"
#include "host/machine.hpp"

namespace accord::mock {
namespace {

Tally& leak_tally(const char* noun) {
  const CallSite* site = current_site();
  return machine().journal.tally(noun, site, [=] {
    return Finding{.id = "LEAK",
                   .level = Level::warning,
                   .message = noun,
                   .steps = {{"made", "", current_call(), site->frames()}}};
  });
}

}  // namespace

PossibleLeak::PossibleLeak(const char* noun, std::uint64_t bytes)
    : tally_(leak_tally(noun)), bytes_(static_cast<std::int64_t>(bytes)) {
  ++tally_.count;
  tally_.bytes += bytes_;
}

PossibleLeak::~PossibleLeak() {
  --tally_.count;
  tally_.bytes -= bytes_;
}

}  // namespace accord::mock
