// The frame of a client with buggy cases: the first argument names one, and a second has it mended.
#pragma once

#include <cstdio>
#include <map>

#include "rig.hpp"

namespace accord::mock::test {

using Cases = std::map<std::string, void (*)(Rig&)>;

inline bool mended = false;

inline Events if_mended(cl_event event) { return mended ? Events{event} : Events{}; }

inline void wait_if_mended(cl_event event) {
  if (mended) ok(clWaitForEvents(1, &event));
}

// The tests look for this line in the finding.
inline void expect_line(int line) { std::fprintf(stderr, "line %d\n", line); }

Cases host_cases();
Cases annotated_cases();

}  // namespace accord::mock::test
