#include "checkers/trap.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>

namespace accord::mock {
namespace {

std::array<std::atomic<Catcher>, 2> catchers;
struct sigaction programs_action;

void on_protection_fault(int, siginfo_t* fault, void* context) {
  const int saved_errno = errno;
  bool caught = false;
  for (const Catcher catcher : catchers) {
    caught = caught || (catcher != nullptr &&
                        catcher(static_cast<std::byte*>(fault->si_addr), *static_cast<ucontext_t*>(context)));
  }
  // The instruction runs again, and its fault then goes where it would have gone.
  if (!caught) sigaction(SIGSEGV, &programs_action, nullptr);
  errno = saved_errno;
}

}  // namespace

void set_catcher(TrapUser user, Catcher catcher) {
  catchers.at(static_cast<std::size_t>(user)) = catcher;
  const bool wanted = catchers[0] != nullptr || catchers[1] != nullptr;
  struct sigaction action {};
  sigaction(SIGSEGV, nullptr, &action);
  if (wanted == (action.sa_sigaction == on_protection_fault)) return;
  if (wanted) {
    programs_action = action;
    action = {};
    action.sa_sigaction = on_protection_fault;
    // The guard may protect a page of the stack, or one that the handler itself uses.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  }
  sigaction(SIGSEGV, wanted ? &action : &programs_action, nullptr);
}

std::size_t page_size() {
  static const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

std::byte* page_of(const std::byte* address) {
  return const_cast<std::byte*>(address) - reinterpret_cast<std::uintptr_t>(address) % page_size();
}

}  // namespace accord::mock
