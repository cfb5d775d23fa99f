// Exports a plain function that throws under the names of CUDA and HIP: one place takes the lock, counts the
// call, injects its faults and translates its errors.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <boost/preprocessor/repetition/enum.hpp>
#include <cstdint>
#include <tuple>
#include <utility>

#include "cuda/calls.hpp"
#include "host/refusal.hpp"

namespace accord::mock::cuda {

// A Refusal has one of the runtime's codes. This has one of a library's own.
struct LibraryRefusal : Refusal {};

inline void require_value(bool condition, const char* reason) {
  require(condition, cudaErrorInvalidValue, reason);
}

// Where a call puts an answer.
template <class T>
T& result(T* place) {
  require_value(place != nullptr, "there is no place for the result");
  return *place;
}

// Of the call that this thread is in.
struct Spelling {
  bool hip = false;
  bool per_thread = false;  // what stream 0 means
};
const Spelling& spelling();

class Entry {
 public:
  Entry(const char* name, bool per_thread);

  template <auto Function, class... Arguments>
  int call(Arguments... arguments) const {
    const std::array<std::uint64_t, sizeof...(Arguments) + 1> sizes = {0, as_size(arguments)...};
    auto body = [&] { Function(arguments...); };
    return run(sizes[traits_.size_argument + 1], &body,
               [](void* bound) { (*static_cast<decltype(body)*>(bound))(); });
  }

 private:
  template <class T>
  static std::uint64_t as_size([[maybe_unused]] T argument) {
    if constexpr (std::is_integral_v<T>) return argument;
    return 0;
  }

  int run(std::uint64_t size, void* bound, void (*body)(void*)) const;
  void begin(std::uint64_t size) const;
  int code_of_exception() const;

  const char* name_;
  const CallTraits& traits_;
  std::size_t call_;
  bool per_thread_;
};

template <class Result, class... Arguments>
std::tuple<Arguments...> parameters_of(Result (*)(Arguments...));

template <class... Arguments>
auto with_status(void (*)(Arguments...)) -> cudaError_t (*)(Arguments...);

#define ACCORD_PARAMETER(z, i, function) \
  std::tuple_element_t<i, decltype(parameters_of(function))> argument##i
#define ACCORD_ARGUMENT(z, i, unused) argument##i
#define ACCORD_PUBLIC extern "C" [[gnu::visibility("default")]]
// The label gives the symbol a type other than its header's, whose enumerations and handles differ by API.
#define ACCORD_SYMBOL(symbol, name, per_thread, function, count)                                        \
  ACCORD_PUBLIC int export_##symbol(BOOST_PP_ENUM(count, ACCORD_PARAMETER, function)) __asm__(#symbol); \
  int export_##symbol(BOOST_PP_ENUM(count, ACCORD_PARAMETER, function)) {                               \
    static const Entry entry(#name, per_thread);                                                        \
    return entry.call<function>(BOOST_PP_ENUM(count, ACCORD_ARGUMENT, ));                               \
  }

// `count` is the number of parameters. A call is STREAMED if its meaning depends on the default stream.
#define ACCORD_EXPORT(name, function, count) ACCORD_SYMBOL(name, name, false, function, count)
#define ACCORD_EXPORT_STREAMED(name, function, count) \
  ACCORD_EXPORT(name, function, count) ACCORD_SYMBOL(name##_ptsz, name, true, function, count)
#define ACCORD_SAME_PARAMETERS(name, function) \
  static_assert(std::is_pointer_v<decltype(static_cast<decltype(with_status(function))>(&::name))>);
// Under both runtimes' prefixes.
#define ACCORD_TWINS(name, function, count)    \
  ACCORD_SAME_PARAMETERS(cuda##name, function) \
  ACCORD_EXPORT(cuda##name, function, count) ACCORD_EXPORT(hip##name, function, count)
#define ACCORD_TWINS_STREAMED(name, function, count) \
  ACCORD_SAME_PARAMETERS(cuda##name, function)       \
  ACCORD_EXPORT_STREAMED(cuda##name, function, count) ACCORD_EXPORT_STREAMED(hip##name, function, count)

}  // namespace accord::mock::cuda
