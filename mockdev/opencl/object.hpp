// Handles. The loader reads a dispatch table through every handle before the driver sees it, so a handle
// points to a slot that outlives its object: a stale one is recognised without touching freed memory.
#pragma once

#include <CL/cl_icd.h>

#include <accord/mock.h>

#include <memory>
#include <optional>
#include <string>

#include "host/leaks.hpp"
#include "host/refusal.hpp"

namespace accord::mock {

struct ObjectType {
  const char* noun;
  cl_int invalid;
  int counter;  // an accord_mock_counter, or -1
};

class Object;
struct CallSite;

struct Slot {
  const cl_icd_dispatch* dispatch;
  const ObjectType* type;
  Object* object;  // null once it is destroyed
  Slot* next_free = nullptr;
  // Where the program dropped its last reference.
  const char* release_call = "";
  const CallSite* release_site = nullptr;
};

const cl_icd_dispatch& dispatch_table();

// `handle` may be one that is no longer live.
void report_use_after_release(const void* handle, std::string message, const char* cure);

// Lives while the program holds a reference or another object needs it.
class Object : public std::enable_shared_from_this<Object> {
 public:
  Object(const ObjectType& type, int device);
  virtual ~Object();
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  // Throws the type's error for a handle that is null, foreign, of another type or released.
  static Object& find(const void* handle, const ObjectType& type);
  static Object& find_any(const void* handle);

  cl_uint references() const { return references_; }
  void retain();
  void release();
  // For what may be done only through a handle that the program still holds.
  void require_held() const;
  // A library keeps it for itself, so it is not the program's leak.
  virtual void make_library_own() { never_leak(); }

 protected:
  Slot* slot() const { return slot_; }
  // The program has taken its first reference, or dropped its last.
  virtual void held(bool /*now*/) {}
  virtual std::uint64_t bytes_held() const { return 0; }
  void never_leak();

 private:
  Slot* slot_;
  int device_;
  cl_uint references_ = 0;
  std::shared_ptr<Object> self_;
  bool may_leak_;
  std::optional<PossibleLeak> leak_;
};

template <class Derived, class Handle>
class ObjectOf : public Object {
 public:
  explicit ObjectOf(int device) : Object(Derived::kType, device) {}

  static Derived& from(Handle handle) { return static_cast<Derived&>(find(handle, Derived::kType)); }
  Handle handle() const { return reinterpret_cast<Handle>(slot()); }
  std::shared_ptr<Derived> share() { return std::static_pointer_cast<Derived>(shared_from_this()); }

  // Gives the program its first reference.
  Handle publish() {
    retain();
    return handle();
  }

  static void retain_call(Handle handle) { from(handle).retain(); }
  static void release_call(Handle handle) { from(handle).release(); }
};

}  // namespace accord::mock
