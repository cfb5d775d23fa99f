// The functions that a module calls, and the launch that they serve.
#include <cfenv>
#include <mutex>

#include "exact/engine/print.hpp"
#include "exact/engine/scheduler.hpp"

namespace accord::mock::exact {
namespace {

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

template <class Word>
Reading load_word(int region, unsigned site, std::byte* address) {
  return running->checker.load<Word>({region, site, address});
}

Reading load_any(int region, unsigned site, std::byte* address) {
  return running->checker.load({region, site, address}, running->checker.site(site).size);
}

template <class Word>
void store_word(int region, unsigned site, std::byte* address, const std::byte* value, std::uint64_t taint) {
  running->checker.store<Word>({region, site, address}, value, taint);
}

void store_any(int region, unsigned site, std::byte* address, const std::byte* value, std::uint64_t taint) {
  running->checker.store({region, site, address}, running->checker.site(site).size, value, taint);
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
void barrier(unsigned site, unsigned fences) { running->scheduler.barrier(site, fences); }
void fence() { running->checker.ordering.fence(); }

void warp(unsigned site, WarpOperation operation, std::uint64_t mask) {
  running->scheduler.warp_operation(site, operation, mask);
}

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

}  // namespace

Result run(const Module& module, const Launch& launch) {
  const std::lock_guard lock(turn);
  const DefaultFloatingPoint floating_point;
  connect(module);
  Execution execution(module, launch);
  running = &execution;
  try {
    execution.scheduler.run_all();
  } catch (const OverBudget&) {
    return execution.checker.conclude(false);
  }
  Result result = execution.checker.conclude(true);
  result.printed = std::move(execution.printed);
  return result;
}

}  // namespace accord::mock::exact
