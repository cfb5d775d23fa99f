#include "opencl/object.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <new>
#include <utility>

#include "checkers/call_site.hpp"
#include "host/machine.hpp"

// Null unless the program is built with a leak checker.
extern "C" [[gnu::weak]] void __lsan_register_root_region(
    const void*, std::size_t);  // NOLINT(bugprone-reserved-identifier)

namespace accord::mock {
namespace {

// One reserved range, so that a foreign handle is told by its address.
class SlotPool {
 public:
  Slot* take() {
    if (free_ > kResting) {
      --free_;
      return std::exchange(oldest_, oldest_->next_free);
    }
    if (slots_ == nullptr) {
      void* range = mmap(nullptr, kMost * sizeof(Slot), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
      if (range == MAP_FAILED) throw std::bad_alloc();
      slots_ = static_cast<Slot*>(range);
    }
    if (used_ == kMost) throw std::bad_alloc();
    // LeakSanitizer does not search mapped memory, and would take the objects of live handles for leaks.
    if (used_ % kRootStep == 0 && __lsan_register_root_region != nullptr)
      __lsan_register_root_region(slots_ + used_, kRootStep * sizeof(Slot));
    return slots_ + used_++;
  }

  void put(Slot* slot) {
    slot->object = nullptr;
    (free_++ == 0 ? oldest_ : newest_->next_free) = slot;
    newest_ = slot;
  }

  Slot* at(const void* handle) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(handle) - reinterpret_cast<std::uintptr_t>(slots_);
    return offset < used_ * sizeof(Slot) && offset % sizeof(Slot) == 0 ? slots_ + offset / sizeof(Slot)
                                                                       : nullptr;
  }

 private:
  static constexpr std::size_t kMost = 1 << 24;
  static constexpr std::size_t kRootStep = 1 << 14;
  // A handle is not used again until this many others have been released after it.
  static constexpr std::size_t kResting = 1 << 16;

  Slot* slots_ = nullptr;
  Slot* oldest_ = nullptr;
  Slot* newest_ = nullptr;
  std::size_t used_ = 0;
  std::size_t free_ = 0;
};

constinit SlotPool slot_pool;

[[noreturn]] void refuse_released(const Slot& slot) {
  const char* noun = slot.type->noun;
  report_use_after_release(
      &slot,
      fmt::format("{} was given {} {} that had been released", current_call(), *noun == 'e' ? "an" : "a",
                  noun),
      "Release a handle once for its creation and once for each retain, after its last use.");
  throw Refusal{slot.type->invalid, "the handle was released"};
}

}  // namespace

void report_use_after_release(const void* handle, std::string message, const char* cure) {
  Finding finding{
      .id = "USE-AFTER-RELEASE", .message = std::move(message), .cure = cure, .steps = {host_step("use")}};
  if (const Slot* slot = slot_pool.at(handle); slot != nullptr && slot->release_site != nullptr) {
    finding.steps.push_back({"free", "by the host", slot->release_call, slot->release_site->frames()});
  }
  machine().journal.report(finding);
}

Object::Object(const ObjectType& type, int device)
    : slot_(slot_pool.take()), device_(device), may_leak_(type.counter >= 0) {
  *slot_ = {&dispatch_table(), &type, this};
}

Object::~Object() { slot_pool.put(slot_); }

Object& Object::find(const void* handle, const ObjectType& type) {
  const Slot* slot = slot_pool.at(handle);
  require(slot != nullptr && slot->type == &type, type.invalid, "not a handle of the expected type");
  if (slot->object == nullptr) refuse_released(*slot);
  return *slot->object;
}

Object& Object::find_any(const void* handle) {
  const Slot* slot = slot_pool.at(handle);
  require(slot != nullptr, CL_INVALID_VALUE, "not a handle");
  return find(handle, *slot->type);
}

void Object::never_leak() {
  may_leak_ = false;
  leak_.reset();
}

void Object::require_held() const {
  if (references_ == 0) refuse_released(*slot_);
}

void Object::retain() {
  if (references_++ > 0) return;
  self_ = shared_from_this();
  if (slot_->type->counter >= 0) ++machine().ledger.devices[device_][slot_->type->counter];
  if (may_leak_) leak_.emplace(slot_->type->noun, bytes_held());
  held(true);
}

void Object::release() {
  require_held();
  if (--references_ > 0) return;
  if (slot_->type->counter >= 0) --machine().ledger.devices[device_][slot_->type->counter];
  leak_.reset();
  slot_->release_call = current_call();
  slot_->release_site = current_site();
  held(false);
  const std::shared_ptr<Object> last = std::move(self_);
}

}  // namespace accord::mock
