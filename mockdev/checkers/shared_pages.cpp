#include "checkers/shared_pages.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "checkers/modules.hpp"
#include "checkers/trap.hpp"

namespace accord::mock {

#ifdef __x86_64__

namespace {

constexpr greg_t kSingleStepFlag = 0x100;
constexpr greg_t kFaultWasWrite = 2;
// A step costs as much as many calls. Once the steps are used up, a page stays open until the next call.
constexpr int kMaxSteps = 10000;
constexpr int kStepsEarnedPerCall = 4;
constexpr std::size_t kSignalStackSize = 256 << 10;

struct PageEntry {
  SharedPage bytes;
  std::byte* page = nullptr;
  int protection = PROT_NONE;  // the strictest of the page's entries
  std::atomic<bool> in_step = false;
};

// Static, because the handlers run while any page of the heap may be protected.
struct SharedPageTable {
  std::array<PageEntry, kMaxSharedPages> entries;
  std::atomic<std::size_t> size = 0;
  std::atomic<bool> enabled = false, closed = false, closing = false, changing_visitors = false;
  int visitors = 0;
  std::atomic<int> threads_in_step = 0, steps_left = kMaxSteps;
  Span c_library;
  struct sigaction programs_action = {};

  std::span<PageEntry> used() { return {entries.data(), size}; }
} shared_table;

// The fault may be on the thread's stack, which then has no room for the handler.
class SignalStack {
 public:
  SignalStack() {
    stack_t present{};
    sigaltstack(nullptr, &present);
    if ((present.ss_flags & SS_DISABLE) == 0) return;
    stack_.ss_sp =
        mmap(nullptr, kSignalStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaltstack(&stack_, nullptr);
  }
  ~SignalStack() {
    // The main thread ends its thread-local objects first, and may yet fault in exit handlers.
    if (stack_.ss_sp == nullptr || gettid() == getpid()) return;
    stack_.ss_flags = SS_DISABLE;
    if (sigaltstack(&stack_, nullptr) == 0) munmap(stack_.ss_sp, kSignalStackSize);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

 private:
  stack_t stack_{.ss_sp = nullptr, .ss_flags = 0, .ss_size = kSignalStackSize};
};

void after_single_step(int number, siginfo_t* trap, void* context) {
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  if (trap->si_code != TRAP_TRACE || (flags & kSingleStepFlag) == 0) {
    sigaction(number, &shared_table.programs_action, nullptr);
    raise(number);
    return;
  }
  flags &= ~kSingleStepFlag;
  for (PageEntry& entry : shared_table.used()) {
    if (entry.in_step.exchange(false)) mprotect(entry.page, page_size(), entry.protection);
  }
  --shared_table.threads_in_step;
}

// A signal handler needs the thread's own variables, which lie next to its stack or its control block.
bool holds_thread_variables(const std::byte* page) {
  return std::abs(page - page_of(reinterpret_cast<std::byte*>(&errno))) <= std::ptrdiff_t(page_size());
}

}  // namespace

void enable_shared_pages() {
  shared_table.c_library = segment_at(reinterpret_cast<void*>(sched_yield)).range;
  struct sigaction action {};
  action.sa_sigaction = after_single_step;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGTRAP, &action, &shared_table.programs_action);
  // The other threads are gone, wherever they were.
  pthread_atfork(nullptr, nullptr, [] {
    shared_table.changing_visitors = false;
    shared_table.threads_in_step = 0;
  });
  shared_table.enabled = true;
}

void open_shared_pages() {
  SharedPageTable& table = shared_table;
  if (!table.enabled) return;
  while (table.changing_visitors.exchange(true)) sched_yield();
  if (table.visitors++ == 0) {
    table.closed = false;
    while (table.threads_in_step > 0) sched_yield();
    for (const PageEntry& entry : table.used()) mprotect(entry.page, page_size(), PROT_READ | PROT_WRITE);
  }
  table.changing_visitors = false;
  thread_local const SignalStack stack;
}

void close_shared_pages() {
  SharedPageTable& table = shared_table;
  if (!table.enabled) return;
  while (table.changing_visitors.exchange(true)) sched_yield();
  if (--table.visitors == 0) {
    table.steps_left = std::min(kMaxSteps, std::max(0, table.steps_left.load()) + kStepsEarnedPerCall);
    table.closed = table.closing = true;
    for (const PageEntry& entry : table.used()) mprotect(entry.page, page_size(), entry.protection);
    table.closing = false;
  }
  table.changing_visitors = false;
}

void set_shared_pages(std::span<const SharedPage> pages) {
  std::size_t size = 0;
  for (const SharedPage& bytes : pages) {
    std::byte* page = page_of(bytes.guarded.lower());
    if (holds_thread_variables(page)) continue;
    PageEntry& entry = shared_table.entries.at(size++);
    entry.bytes = bytes;
    entry.page = page;
    const bool readable = std::ranges::all_of(pages, [page](const SharedPage& other) {
      return other.readable || page_of(other.guarded.lower()) != page;
    });
    entry.protection = readable ? PROT_READ : PROT_NONE;
  }
  shared_table.size = size;
}

bool let_neighbour_through(std::byte* address, ucontext_t& context) {
  SharedPageTable& table = shared_table;
  greg_t* registers = context.uc_mcontext.gregs;
  const bool write = (registers[REG_ERR] & kFaultWasWrite) != 0;
  // An instruction that touches two such pages faults twice, and is still one step.
  const bool counted = (registers[REG_EFL] & kSingleStepFlag) != 0;
  if (!counted) ++table.threads_in_step;
  PageEntry* hit = nullptr;
  bool guarded = false;
  for (PageEntry& entry : table.used()) {
    if (entry.page != page_of(address)) continue;
    hit = &entry;
    guarded =
        guarded || (boost::icl::contains(entry.bytes.guarded, address) && (write || !entry.bytes.readable));
  }
  const bool neighbour = hit != nullptr && !(guarded && table.closed);
  // The C library is likely to hand the neighbour to the kernel next, which fails on a protected page.
  const bool in_library =
      boost::icl::contains(table.c_library, reinterpret_cast<const std::byte*>(registers[REG_RIP]));
  if (neighbour) mprotect(hit->page, page_size(), PROT_READ | PROT_WRITE);
  if (neighbour && table.closed && (!in_library || table.closing) && table.steps_left-- > 0) {
    hit->in_step = true;
    registers[REG_EFL] |= kSingleStepFlag;
    return true;
  }
  if (counted && !neighbour) registers[REG_EFL] &= ~kSingleStepFlag;
  if (!counted || !neighbour) --table.threads_in_step;
  return neighbour;
}

#else

void enable_shared_pages() {}
void open_shared_pages() {}
void close_shared_pages() {}
void set_shared_pages(std::span<const SharedPage>) {}
bool let_neighbour_through(std::byte*, ucontext_t&) { return false; }

#endif

}  // namespace accord::mock
