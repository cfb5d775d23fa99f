// Owners of ACC objects, for tests that are about something else.
#pragma once

#include <accord/acc.h>
#include <accord/accord.h>
#include <gmock/gmock.h>

#include <vector>

namespace accord::test {

using testing::AllOf;
using testing::HasSubstr;

inline bool plain_run() {
  const char* plain = std::getenv("ACCORD_PLAIN");
  return plain != nullptr && std::string(plain) == "1";
}

/// The message of a call that must have failed.
inline std::string failure(int status) {
  EXPECT_LT(status, 0);
  std::string message = accord_error_message();
  c_dbcsr_acc_clear_errors();
  return message;
}

class Stream {
 public:
  explicit Stream(const char* name = nullptr) { EXPECT_EQ(c_dbcsr_acc_stream_create(&handle_, name, -1), 0); }
  Stream(const Stream&) = delete;
  ~Stream() { EXPECT_EQ(c_dbcsr_acc_stream_destroy(handle_), 0); }
  operator void*() const { return handle_; }

 private:
  void* handle_ = nullptr;
};

class Event {
 public:
  Event() { EXPECT_EQ(c_dbcsr_acc_event_create(&handle_), 0); }
  Event(const Event&) = delete;
  ~Event() { EXPECT_EQ(c_dbcsr_acc_event_destroy(handle_), 0); }
  operator void*() const { return handle_; }

 private:
  void* handle_ = nullptr;
};

/// Starts `skip` elements into its allocation and ends with it, so that kernels get an interior pointer and
/// a bounds checker sees any access past the end.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values, size_t skip = 0) : size_(values.size()), skip_(skip) {
    EXPECT_EQ(c_dbcsr_acc_dev_mem_allocate(&base_, (size_ + skip) * sizeof(T)), 0);
    EXPECT_EQ(c_dbcsr_acc_memcpy_h2d(values.data(), get(), size_ * sizeof(T), nullptr), 0);
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { EXPECT_EQ(c_dbcsr_acc_dev_mem_deallocate(base_), 0); }

  T* get() const { return static_cast<T*>(base_) + skip_; }
  std::vector<T> read(void* stream = nullptr) const {
    std::vector<T> values(size_);
    EXPECT_EQ(c_dbcsr_acc_memcpy_d2h(get(), values.data(), size_ * sizeof(T), stream), 0);
    EXPECT_EQ(c_dbcsr_acc_stream_sync(stream), 0);
    return values;
  }

 private:
  void* base_ = nullptr;
  size_t size_;
  size_t skip_;
};

/// How far a counter of the library has moved since this object was made.
class CounterWatch {
 public:
  explicit CounterWatch(std::string name) : name_(std::move(name)), start_(accord_counter(name_.c_str())) {
    EXPECT_GE(start_, 0) << name_;
  }
  long long rise() const { return accord_counter(name_.c_str()) - start_; }

 private:
  std::string name_;
  long long start_;
};

}  // namespace accord::test
