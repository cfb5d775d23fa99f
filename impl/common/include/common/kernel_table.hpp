// The kernels of one context, each built on first use and found again by a key.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <shared_mutex>

#include "common/kernel.hpp"

namespace accord::impl {

struct Recipe {
  const char* name;  ///< Of the kernel function.
  std::string source;
  std::string options;
};

using KernelBuilder = std::function<std::unique_ptr<Kernel>(const Recipe&)>;

/// The place of one kernel, built or not.
class KernelSlot {
 public:
  explicit KernelSlot(const KernelBuilder& build) : build_(build) {}

  /// Null until built.
  Kernel* ready() const { return ready_; }

  /// Builds it if need be. Threads that want the same kernel wait for one build, and others do not wait.
  /// `accept` sees a new kernel before anyone else does, and throws to refuse it.
  template <class MakeRecipe, class Accept = void (*)(Kernel&)>
  Kernel& require(
      const MakeRecipe& make_recipe, const Accept& accept = [](Kernel&) {}) {
    if (Kernel* kernel = ready_) return *kernel;
    const std::lock_guard lock(building_);
    if (!kernel_) {
      std::unique_ptr<Kernel> built = build_(make_recipe());
      accept(*built);
      kernel_ = std::move(built);
    }
    return *(ready_ = kernel_.get());
  }

  /// For callers that have another kernel to use meanwhile, or instead.
  std::atomic<double> demand = 0;
  std::atomic<bool> ordered = false;
  std::atomic<bool> abandoned = false;

 private:
  const KernelBuilder& build_;
  std::mutex building_;
  std::unique_ptr<Kernel> kernel_;
  std::atomic<Kernel*> ready_ = nullptr;
};

class KernelTable {
 public:
  explicit KernelTable(KernelBuilder build) : build_(std::move(build)) {}

  /// A key is any value with an order, and keys of two types never meet. One made of numbers spares the
  /// handling of strings, which would show in the time of a small launch. The slot lasts as long as the
  /// table.
  template <class Key>
  KernelSlot& slot(const Key& key) {
    using Slots = std::map<Key, KernelSlot>;
    static char type_tag;  // Its address stands for the type, and compares faster than a std::type_index.
    {
      const std::shared_lock lock(mutex_);
      if (const auto of_type = slots_.find(&type_tag); of_type != slots_.end() && of_type->second) {
        Slots& slots = *static_cast<Slots*>(of_type->second.get());
        if (const auto found = slots.find(key); found != slots.end()) return found->second;
      }
    }
    const std::unique_lock lock(mutex_);
    std::shared_ptr<void>& slots = slots_[&type_tag];
    if (!slots) slots = std::make_shared<Slots>();
    return static_cast<Slots*>(slots.get())->try_emplace(key, build_).first->second;
  }

 private:
  KernelBuilder build_;
  std::shared_mutex mutex_;
  std::map<const void*, std::shared_ptr<void>> slots_;
};

}  // namespace accord::impl
