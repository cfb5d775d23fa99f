#include "runtime/messages.hpp"

#include <cstdio>
#include <cstdlib>

#include "common/printable.hpp"

namespace accord::impl {
namespace {

std::string rank_prefix() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) return "rank " + std::string(rank).substr(0, 10) + ": ";
  }
  return "";
}

}  // namespace

void say(std::string_view line) noexcept {
  try {
    std::fprintf(stderr, "accord: %s\n", printable(rank_prefix().append(line)).c_str());
  } catch (const std::bad_alloc&) {
    std::fputs("accord: the host is out of memory\n", stderr);
  }
}

}  // namespace accord::impl
