// The backend's C functions, as checks call them.
#pragma once

#include <accord/dbm.h>
#include <accord/grid.h>
#include <accord/libsmm.h>
#include <accord/pw.h>

#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "accord/testing/functions.h"
#include "accord/testing/library.hpp"
#include "harness/journal.hpp"

namespace accord::check {

// A call that had to succeed did not. It fails the check.
class CallFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The check needs a function that the backend does not export. It is skipped.
class FunctionMissing : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Symbol {
 public:
  Symbol(const testing::Library& library, const char* name) : name_(name), address_(library.find(name)) {}

  const char* name() const { return name_; }
  bool exported() const { return address_ != nullptr; }

 protected:
  // While alive, tells the runner which call this thread is in, should the process not survive it.
  class Scope {
   public:
    template <class... Arguments>
    explicit Scope(const Symbol& symbol, Arguments... arguments) : call_(symbol.begin_call()) {
      (add(arguments), ...);
      call_.active = true;
    }
    ~Scope() { call_.active = false; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    template <class Argument>
    void add(Argument argument) {
      if constexpr (std::is_pointer_v<Argument>) {
        call_.kinds[call_.count] = CallInFlight::address;
        call_.values[call_.count++] = reinterpret_cast<std::uintptr_t>(argument);
      } else {
        call_.kinds[call_.count] =
            std::is_same_v<Argument, size_t> ? CallInFlight::size : CallInFlight::integer;
        call_.values[call_.count++] = static_cast<std::int64_t>(argument);
      }
    }

    CallInFlight& call_;
  };

  void* address() const { return address_; }
  [[noreturn]] static void last_call_failed(int code);

 private:
  CallInFlight& begin_call() const;

  const char* name_;
  void* address_;
};

template <class Signature>
class Function;

template <class Result, class... Parameters>
class Function<Result(Parameters...)> : public Symbol {
 public:
  using Symbol::Symbol;

  Result operator()(Parameters... arguments) const {
    static_assert(sizeof...(arguments) <= CallInFlight::kMaxArguments);
    const Scope scope(*this, arguments...);
    return reinterpret_cast<Result (*)(Parameters...)>(address())(arguments...);
  }

  // Calls a function that has to return 0.
  void must(Parameters... arguments) const {
    if (const int code = (*this)(arguments...)) last_call_failed(code);
  }
};

struct Api {
  testing::Library library;

#define ACCORD_MEMBER(result, name, ...) Function<decltype(::name)> name{library, #name};
  ACCORD_ALL_FUNCTIONS(ACCORD_MEMBER)
  ACCORD_ADD_ON_FUNCTIONS(ACCORD_MEMBER)
#undef ACCORD_MEMBER

  std::vector<const Symbol*> functions_of(Interface interface) const;
  std::vector<const Symbol*> device_calls() const;
  // An interface is offered as soon as one of its functions is exported.
  bool offers(Interface interface) const;
  bool has_device_calls() const;
};

}  // namespace accord::check
