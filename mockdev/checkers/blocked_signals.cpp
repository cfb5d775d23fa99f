#include "checkers/blocked_signals.hpp"

#include <pthread.h>
#include <spawn.h>

#include <cstdio>
#include <cstdlib>

#include "checkers/modules.hpp"
#include "checkers/shared_pages.hpp"

namespace accord::mock {
namespace {

template <auto SetMask>
int with_fault_signals_spared(int how, const sigset_t* signals, sigset_t* before) {
  if (signals == nullptr || how == SIG_UNBLOCK) return SetMask(how, signals, before);
  sigset_t blocked = *signals;
  spare_fault_signals(blocked);
  return SetMask(how, &blocked, before);
}

template <auto Function, class Result, class... Arguments>
Redirection with_pages_open(std::string_view name, Result (*)(Arguments...)) {
  const auto replacement = [](Arguments... arguments) {
    open_shared_pages();
    const Result result = Function(arguments...);
    close_shared_pages();
    return result;
  };
  return {name, reinterpret_cast<void*>(+replacement)};
}

}  // namespace

void spare_fault_signals(sigset_t& blocked) {
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGTRAP);
}

void keep_faults_deliverable() {
  static auto& redirector = *new ImportRedirector(
      {{"pthread_sigmask", reinterpret_cast<void*>(with_fault_signals_spared<pthread_sigmask>)},
       {"sigprocmask", reinterpret_cast<void*>(with_fault_signals_spared<sigprocmask>)},
       with_pages_open<pthread_create>("pthread_create", pthread_create),
       with_pages_open<posix_spawn>("posix_spawn", posix_spawn),
       with_pages_open<posix_spawnp>("posix_spawnp", posix_spawnp),
       with_pages_open<popen>("popen", popen),
       with_pages_open<system>("system", system)});
  redirector.apply();
}

}  // namespace accord::mock
