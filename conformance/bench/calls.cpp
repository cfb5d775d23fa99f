// Transfers, events and allocations, through ACC.
#include <algorithm>
#include <cstring>
#include <functional>

#include "trial.hpp"

namespace accord::bench {
namespace {

class CallTrial : public Trial {
 public:
  CallTrial(const TimedBackend& backend, const Row& row)
      : backend_(backend), kind_(row.kind), bytes_(row.bytes), lane_(backend, Lane::Interface::acc) {
    if (kind_ <= Kind::small_upload) {
      host_ = lane_.pinned_memory(bytes_);
      source_ = lane_.device_memory(bytes_);
      target_ = lane_.device_memory(bytes_);
      fill_host();
      lane_.upload(source_.get(), host_.get(), bytes_);
    }
    call_ = make_call();
  }

  void run(int repetitions) override {
    for (int i = 0; i < repetitions; ++i) expect_success(call_(), "the call");
    lane_.wait();
  }

  void verify() override {
    if (!host_) return;  // The call moves no data, and its status has been checked each time.
    if (kind_ == Kind::memset) {
      lane_.upload(target_.get(), host_.get(), bytes_);
    } else {
      lane_.clear(target_.get(), bytes_);
    }
    if (kind_ == Kind::download) std::memset(host_.get(), 0, bytes_);
    run(1);
    if (kind_ != Kind::download) {
      std::memset(host_.get(), 0xFF, bytes_);
      lane_.download(host_.get(), target_.get(), bytes_);
    }
    const auto* words = static_cast<const std::uint64_t*>(host_.get());
    for (std::size_t i = 0; i < bytes_ / 8; ++i) {
      if (words[i] != (kind_ == Kind::memset ? 0 : word(i))) throw std::runtime_error("wrong result");
    }
  }

 private:
  static std::uint64_t word(std::size_t index) { return (index + 1) * 0x9E3779B97F4A7C15; }

  void fill_host() {
    for (std::size_t i = 0; i < bytes_ / 8; ++i) static_cast<std::uint64_t*>(host_.get())[i] = word(i);
  }

  // Functions are looked up here, outside the timed loop.
  std::function<int()> make_call() {
    void* const stream = lane_.stream();
    const auto clear = BENCH_FUNCTION(backend_, c_dbcsr_acc_memset_zero);
    const auto transfer = [&](auto copy, const Handle& from, const Handle& to) {
      return [copy, from, to, stream, bytes = bytes_] { return copy(from.get(), to.get(), bytes, stream); };
    };
    switch (kind_) {
      case Kind::download:
        return transfer(BENCH_FUNCTION(backend_, c_dbcsr_acc_memcpy_d2h), source_, host_);
      case Kind::copy:
        return transfer(BENCH_FUNCTION(backend_, c_dbcsr_acc_memcpy_d2d), source_, target_);
      case Kind::memset:
        return [=, this] { return clear(target_.get(), 0, bytes_, stream); };
      case Kind::record_and_wait:
        return record_and_wait();
      case Kind::allocate:
        return [=, this] {
          const Handle memory = lane_.device_memory(bytes_);
          const int status = clear(memory.get(), 0, 8, stream);
          lane_.wait();
          return status;
        };
      case Kind::allocate_pinned:
        return [this] { return lane_.pinned_memory(bytes_) ? 0 : -1; };
      default:
        return transfer(BENCH_FUNCTION(backend_, c_dbcsr_acc_memcpy_h2d), host_, target_);
    }
  }

  std::function<int()> record_and_wait() {
    void* made = nullptr;
    expect_success(BENCH_FUNCTION(backend_, c_dbcsr_acc_event_create)(&made), "c_dbcsr_acc_event_create");
    const Handle event(made, BENCH_FUNCTION(backend_, c_dbcsr_acc_event_destroy));
    const auto record = BENCH_FUNCTION(backend_, c_dbcsr_acc_event_record);
    const auto wait = BENCH_FUNCTION(backend_, c_dbcsr_acc_event_synchronize);
    return [=, stream = lane_.stream()] {
      const int status = record(event.get(), stream);
      return status != 0 ? status : wait(event.get());
    };
  }

  const TimedBackend& backend_;
  Kind kind_;
  std::size_t bytes_;
  Lane lane_;
  Handle host_, source_, target_;
  std::function<int()> call_;
};

}  // namespace

std::unique_ptr<Trial> call_trial(const TimedBackend& backend, const Row& row) {
  return std::make_unique<CallTrial>(backend, row);
}

}  // namespace accord::bench
