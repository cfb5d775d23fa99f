// What a check can say beside GoogleTest's failures. The two kinds of skip end it from any depth or thread.
#pragma once

#include <string>

namespace accord::check {

// Ends a check whose verdict is already in the journal.
struct CheckEnded {};

// Adds a line to the report that does not change the verdict.
void add_note(const std::string& message);
// The check could not show that it would have failed. It goes on, and a failure outranks this.
void inconclusive(const std::string& message);
// The requirement asks nothing of this backend.
[[noreturn]] void not_applicable(const std::string& reason);
// The requirement applies, but this check cannot judge it here.
[[noreturn]] void blocked(const std::string& reason);

// The process has to end with this status once the check returns.
void judge_exit(int status, bool on_new_thread = false);

// GoogleTest's text of a failure as one line: the streamed message, then what was wrong.
std::string failure_line(const std::string& text);

}  // namespace accord::check
