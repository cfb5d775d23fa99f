#pragma once

#include <functional>
#include <map>

#include "core/memory.hpp"
#include "opencl/platform.hpp"

namespace accord::mock {

// The program's destructor callbacks, which are posted newest first when this object ends.
class DestructorCallbacks {
 public:
  DestructorCallbacks() = default;
  ~DestructorCallbacks();
  DestructorCallbacks(const DestructorCallbacks&) = delete;
  DestructorCallbacks& operator=(const DestructorCallbacks&) = delete;

  void add(std::function<void()> callback) { callbacks_.push_back(std::move(callback)); }
  // The program has released the object, so from now on it may be waiting for them.
  void expect();

 private:
  std::vector<std::function<void()>> callbacks_;
  bool expected_ = false;
};

struct SvmAllocation {
  std::shared_ptr<Allocation> allocation;
  std::unique_ptr<PossibleLeak> leak;
};

struct Context : ObjectOf<Context, cl_context> {
  static constexpr ObjectType kType{"context", CL_INVALID_CONTEXT, ACCORD_MOCK_CONTEXTS};
  explicit Context(Devices members) : ObjectOf(members.front()->index), devices(std::move(members)) {}

  // The device that is charged for the context's memory and objects.
  int home() const { return devices.front()->index; }
  Device& member(cl_device_id device) const;
  void require_present() const;

  const Devices devices;
  std::vector<cl_context_properties> properties;
  std::map<const void*, SvmAllocation> svm;
  std::multimap<const void*, std::uint64_t> svm_mappings;  // with the ids of their commands
  DestructorCallbacks destructor_callbacks;
};

// The entry of `devices` for a handle. Throws CL_INVALID_DEVICE.
Device& one_of(const Devices& devices, cl_device_id device);

}  // namespace accord::mock
