// The Python lines behind a call, which the native stack does not show.
#pragma once

#include <string>
#include <vector>

namespace accord::mock {

// Source frames, innermost first. Equal stacks share one, which is never destroyed.
using ScriptStack = std::vector<std::string>;

// Reads this thread's Python stack, if it has one, for the call sites that are taken while it lives. That
// needs the interpreter's lock, whose holder may be waiting for any other: so it comes before the entry lock.
class ScriptScope {
 public:
  ScriptScope();
  ~ScriptScope();
  ScriptScope(const ScriptScope&) = delete;
  ScriptScope& operator=(const ScriptScope&) = delete;

 private:
  const ScriptStack* outer_stack_;
};

// While it is held, scopes reuse the present stack: a library may have locks of its own by then.
void hold_script_stack(bool held);
// Null if there is none.
const ScriptStack* current_script_stack();
// Whether this is the address of the interpreter's own code.
bool is_interpreter_code(const void* address);

}  // namespace accord::mock
