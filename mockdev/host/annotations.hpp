// What a library has told of this thread's doings, through accord/annotations.h. A front end resolves the
// handles. All of these run under the lock.
#pragma once

#include "core/command.hpp"
#include "core/observer.hpp"

namespace accord::mock {

int enter_annotated_call(const char* name, std::size_t bytes);
void leave_annotated_call();

void begin_own_waits();
void end_own_waits();
// On whose behalf this thread waits.
Waiter current_waiter();

void stage_next_upload(const void* source, std::size_t size);
void narrow_next_launch(const Storage& storage, std::byte* data, std::size_t size);
// For each command, just before the simulator accepts it.
void apply_annotations(Command& command);

void report_bad_annotation(const char* problem);

}  // namespace accord::mock
