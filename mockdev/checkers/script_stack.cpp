#include "checkers/script_stack.hpp"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <utility>

#include "config/record.hpp"

namespace accord::mock {
namespace {

constexpr std::size_t kMaxScriptFrames = 24;

thread_local const ScriptStack* script_stack = nullptr;
thread_local const ScriptStack* held_script_stack = nullptr;

// Functions of Python's stable interface from 3.10 on, taken from the program if it has them.
struct Python {
  template <class Function>
  Function* find(const char* name) {
    void* address = dlsym(RTLD_DEFAULT, name);
    present = present && address != nullptr;
    return reinterpret_cast<Function*>(address);
  }

  bool present = true;
  int (*is_initialized)() = find<int()>("Py_IsInitialized");
  void* (*this_thread)() = find<void*()>("PyGILState_GetThisThreadState");
  int (*lock)() = find<int()>("PyGILState_Ensure");
  void (*unlock)(int) = find<void(int)>("PyGILState_Release");
  int (*stop_collecting)() = find<int()>("PyGC_Disable");
  int (*resume_collecting)() = find<int()>("PyGC_Enable");
  void (*take_error)(void**, void**, void**) = find<void(void**, void**, void**)>("PyErr_Fetch");
  void (*restore_error)(void*, void*, void*) = find<void(void*, void*, void*)>("PyErr_Restore");
  void* (*frame_of)(void*) = find<void*(void*)>("PyThreadState_GetFrame");
  void* (*caller_of)(void*) = find<void*(void*)>("PyFrame_GetBack");
  void* (*code_of)(void*) = find<void*(void*)>("PyFrame_GetCode");
  int (*line_of)(void*) = find<int(void*)>("PyFrame_GetLineNumber");
  void* (*attribute)(void*, const char*) = find<void*(void*, const char*)>("PyObject_GetAttrString");
  void* (*encode)(void*) = find<void*(void*)>("PyUnicode_EncodeFSDefault");
  const char* (*bytes_of)(void*) = find<const char*(void*)>("PyBytes_AsString");
  void (*retain)(void*) = find<void(void*)>("Py_IncRef");
  void (*release)(void*) = find<void(void*)>("Py_DecRef");

  std::string text_attribute(void* object, const char* name) const {
    void* text = attribute(object, name);
    void* bytes = text != nullptr ? encode(text) : nullptr;
    std::string result = bytes != nullptr ? bytes_of(bytes) : "?";
    release(bytes);
    release(text);
    return result;
  }
};

const Python& python() {
  static const Python functions;
  return functions;
}

using CodeLines = std::vector<std::pair<void*, int>>;

const ScriptStack* shared_stack(const CodeLines& lines) {
  static auto& stacks = *new std::map<CodeLines, ScriptStack>;
  // For interpreters that have no lock of their own.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto [known, fresh] = stacks.try_emplace(lines);
  if (!fresh) return &known->second;
  for (const auto& [code, line] : lines) {
    // For ever, or other code could come to have its address.
    python().retain(code);
    known->second.push_back(source_frame(python().text_attribute(code, "co_name"),
                                         python().text_attribute(code, "co_filename"), line));
  }
  return &known->second;
}

const ScriptStack* read_script_stack() {
  const Python& py = python();
  void* thread = py.present && py.is_initialized() != 0 ? py.this_thread() : nullptr;
  if (thread == nullptr) return nullptr;
  const int lock_state = py.lock();
  // A collection would run the program's destructors, and an exception may be on its way.
  const bool was_collecting = py.stop_collecting() != 0;
  std::array<void*, 3> error{};
  py.take_error(&error[0], &error[1], &error[2]);
  CodeLines lines;
  for (void* frame = py.frame_of(thread); frame != nullptr;) {
    lines.emplace_back(py.code_of(frame), py.line_of(frame));
    py.release(lines.back().first);  // the running frame keeps it
    void* caller = lines.size() < kMaxScriptFrames ? py.caller_of(frame) : nullptr;
    py.release(std::exchange(frame, caller));
  }
  const ScriptStack* stack = lines.empty() ? nullptr : shared_stack(lines);
  py.restore_error(error[0], error[1], error[2]);
  if (was_collecting) py.resume_collecting();
  py.unlock(lock_state);
  return stack;
}

}  // namespace

ScriptScope::ScriptScope()
    : outer_stack_(std::exchange(script_stack,
                                 held_script_stack != nullptr ? held_script_stack : read_script_stack())) {}

ScriptScope::~ScriptScope() { script_stack = outer_stack_; }

void hold_script_stack(bool held) { held_script_stack = held ? script_stack : nullptr; }

const ScriptStack* current_script_stack() { return script_stack; }

bool is_interpreter_code(const void* address) {
  Dl_info code{};
  Dl_info interpreter{};
  return dladdr(address, &code) != 0 && dladdr(reinterpret_cast<void*>(python().lock), &interpreter) != 0 &&
         code.dli_fbase == interpreter.dli_fbase;
}

}  // namespace accord::mock
