// Linux kills a thread that touches a protected page while it has SIGSEGV blocked, whatever the handler.
#pragma once

#include <csignal>

namespace accord::mock {

// Takes out the signals that the guards live on.
void spare_fault_signals(sigset_t& blocked);

// From now on the program cannot block them, and shared pages are open while the C library does, which is to
// start a thread or a process. Call it under the lock, and again for modules that were loaded since.
void keep_faults_deliverable();

}  // namespace accord::mock
