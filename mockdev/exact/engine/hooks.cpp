// The functions that a module calls, and the launch that they serve.
#include <cfenv>
#include <mutex>

#include "exact/engine/print.hpp"
#include "exact/engine/scheduler.hpp"

namespace accord::mock::exact {
namespace {

constexpr std::uint64_t kLastGroupBudget = 1 << 21;

struct Execution {
  Execution(const Module& module, const Launch& launch)
      : checker(module, launch), scheduler(module, launch, checker) {}

  Checker checker;
  Scheduler scheduler;
  std::string printed;
};

// A module keeps its ids and its local memory in static variables, so launches take turns anyway.
std::mutex turn;
Execution* running = nullptr;

// Tries the access as a row of words of each size.
template <class Try>
bool by_words(unsigned size, const Try& try_word) {
  const auto all = [&](auto word) {
    unsigned at = 0;
    while (size % sizeof word == 0 && at < size && try_word(word, at)) at += sizeof word;
    return at == size;
  };
  return all(std::uint64_t()) || all(std::uint32_t()) || all(std::uint16_t()) ||
         (size == 1 && all(std::uint8_t()));
}

[[gnu::noinline]] Reading load_any(int region, unsigned site, std::byte* address) {
  Checker& checker = running->checker;
  const unsigned size = checker.site(site).size;
  if (by_words(size, [&](auto word, unsigned at) {
        return checker.try_load<decltype(word)>({region, site, address + at});
      }))
    return {address, 0};
  return checker.load({region, site, address}, size);
}

template <class Word>
Reading load_word(int region, unsigned site, std::byte* address) {
  if (running->checker.try_load<Word>({region, site, address})) [[likely]]
    return {address, 0};
  return load_any(region, site, address);
}

[[gnu::noinline]] void store_any(int region, unsigned site, std::byte* address, const std::byte* value,
                                 std::uint64_t taint) {
  Checker& checker = running->checker;
  const unsigned size = checker.site(site).size;
  const auto try_word = [&](auto word, unsigned at) {
    return checker.try_store<decltype(word)>({region, site, address + at}, value + at);
  };
  if (taint > kComputed || !by_words(size, try_word))
    checker.store({region, site, address}, size, value, taint);
}

template <class Word>
void store_word(int region, unsigned site, std::byte* address, const std::byte* value, std::uint64_t taint) {
  if (taint > kComputed || !running->checker.try_store<Word>({region, site, address}, value)) [[unlikely]]
    store_any(region, site, address, value, taint);
}

// The module performs the operation itself, where the result points.
Reading atomic(int region, unsigned site, std::byte* address) {
  running->scheduler.polled(address);
  return running->checker.atomic({region, site, address});
}

void copy(std::size_t size, int target_region, unsigned target_site, std::byte* target, int source_region,
          unsigned source_site, std::byte* source, std::byte* shadow) {
  running->checker.copy({target_region, target_site, target}, {source_region, source_site, source}, size,
                        shadow);
}

void fill(std::size_t size, int region, unsigned site, std::byte* target, int value) {
  std::vector<std::byte> bytes(size, static_cast<std::byte>(value));
  copy(size, region, site, target, kPrivateRegion, site, bytes.data(), nullptr);
}

void use(std::uint32_t taint) { running->checker.use(taint); }
// After a change of fibers, the processor mispredicts each return.
[[gnu::flatten]] void barrier(unsigned site) { running->scheduler.barrier(site); }
void fence() { running->checker.ordering.fence(); }

void warp(unsigned site, unsigned operation, std::uint64_t mask) {
  running->scheduler.warp_operation(site, static_cast<WarpOperation>(operation % (1U << kPositionShift)),
                                    mask, operation >> kPositionShift);
}

struct Trap : std::exception {
  explicit Trap(int given) : code(given) {}
  int code;
};

void trap(int code) { throw Trap(code); }

int print(const char* format, const std::byte* slots, const char* sizes) {
  running->printed += printed_text(format, slots, sizes);
  return 0;
}

void connect(const Module& module) {
  auto* hooks = static_cast<void**>(symbol_in(module, kHooksSymbol));
  const auto set = [hooks](Hook hook, auto* function) { hooks[hook] = reinterpret_cast<void*>(function); };
  set(kLoad4, load_word<std::uint32_t>);
  set(kLoad8, load_word<std::uint64_t>);
  set(kLoad, load_any);
  set(kStore4, store_word<std::uint32_t>);
  set(kStore8, store_word<std::uint64_t>);
  set(kStore, store_any);
  set(kAtomic, atomic);
  set(kCopy, copy);
  set(kFill, fill);
  set(kUse, use);
  set(kBarrier, barrier);
  set(kFence, fence);
  set(kWarp, warp);
  set(kPrint, print);
  set(kTrap, trap);
}

// Kernels must not inherit the program's traps or rounding mode, nor raise its flags.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t saved_;
};

// Only a launch of all its groups counts as finished.
Result attempt(const Module& module, const Launch& launch, std::size_t first_group) {
  Execution execution(module, launch);
  running = &execution;
  int trap_code = 0;
  try {
    execution.scheduler.run_groups_from(first_group);
  } catch (const OverBudget&) {
    return execution.checker.conclude(false);
  } catch (const OutOfStep&) {
    Result result = execution.checker.conclude(false);
    result.out_of_step = true;
    return result;
  } catch (const Trap& thrown) {
    trap_code = thrown.code;
  }
  Result result = execution.checker.conclude(first_group == 0);
  result.printed = std::move(execution.printed);
  result.trap = trap_code;
  return result;
}

}  // namespace

Result run(const Module& module, const Launch& launch) {
  const std::lock_guard lock(turn);
  const DefaultFloatingPoint floating_point;
  connect(module);
  Result result = attempt(module, launch, 0);
  if (result.finished || result.out_of_step) return result;
  // Most overruns are the last group's. It may depend on the others, so only a whole run can convict it.
  const Triple counts = group_counts(launch.grid);
  const std::size_t last_group = counts[0] * counts[1] * counts[2] - 1;
  Launch again = launch;
  again.budget = kLastGroupBudget;
  if (last_group == 0 || !attempt(module, again, last_group).strayed) return result;
  again.budget = UINT64_MAX;
  return attempt(module, again, 0);
}

}  // namespace accord::mock::exact
