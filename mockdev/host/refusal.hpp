// How a call ends with an error. Each front end has one place that catches these.
#pragma once

namespace accord::mock {

struct Refusal {
  int code;  // the front end's own
  const char* reason;
};

// Device or pinned memory has run out, which each API says with a code of its own.
struct OutOfMemory {
  const char* reason;
};

inline void require(bool condition, int code, const char* reason) {
  if (!condition) throw Refusal{code, reason};
}

}  // namespace accord::mock
