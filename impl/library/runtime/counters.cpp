#include "runtime/counters.hpp"

#include <algorithm>
#include <atomic>

#include "common/error.hpp"
#include "runtime/messages.hpp"

namespace accord::impl {
namespace {

struct Total {
  std::string_view name;
  std::atomic<long long> value = 0;
};

// In the order of Counter.
constinit Total totals[] = {{"bytes uploaded"},    {"bytes downloaded"},  {"bytes copied"},
                            {"bytes filled"},      {"peak device bytes"}, {"driver allocations"},
                            {"portable products"}, {"tensor products"},   {"cpu products"},
                            {"matrix products"},   {"simple products"},   {"specialized products"},
                            {"grouped products"},  {"declined products"}, {"grid tasks"},
                            {"pw transforms"},     {"kernels compiled"},  {"kernels loaded"}};
static_assert(std::size(totals) == static_cast<size_t>(Counter::kernels_loaded) + 1);

}  // namespace

void count(Counter counter, long long amount) {
  totals[static_cast<int>(counter)].value.fetch_add(amount, std::memory_order_relaxed);
}

void count_peak(Counter counter, long long value) {
  std::atomic<long long>& peak = totals[static_cast<int>(counter)].value;
  long long seen = peak.load();
  while (seen < value && !peak.compare_exchange_weak(seen, value)) {
  }
}

void count_by_name(std::string_view name, long long amount) {
  const auto total = std::ranges::find(totals, name, &Total::name);
  if (total == std::end(totals)) throw Error(text("there is no counter \"", name, "\""));
  total->value.fetch_add(amount, std::memory_order_relaxed);
}

long long counter_value(std::string_view name) {
  for (const Total& total : totals) {
    if (total.name == name) return total.value.load();
  }
  return -1;
}

void print_counters() {
  for (const Total& total : totals) say(text(total.name, ": ", total.value.load()));
}

}  // namespace accord::impl
