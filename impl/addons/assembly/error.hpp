#pragma once

#include <accord/assembly.h>

#include "common/error.hpp"

namespace accord::assembly {

using impl::check;
using impl::Error;
using impl::text;

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(text(name, " is NULL"));
  return *pointer;
}

}  // namespace accord::assembly
